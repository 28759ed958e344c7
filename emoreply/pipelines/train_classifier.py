"""A classifier's run from end to end: read, split, prepare the model, train, and score it."""

from itertools import chain
from pathlib import Path

import torch

from classify.analysis.space import PICTURE, Space
from classify.classifier import Classifier
from classify.knowledge.conceptnet import read_edges
from classify.knowledge.families import families_of
from classify.knowledge.graph import Knowledge
from classify.knowledge.lexicons import read_lexicon
from classify.models.ket import KET
from classify.training import LabelledDialogues, train_classifier
from corpora.errors import InputError
from corpora.records import Dialogue
from corpora.splits import Splits
from emoreply.pipelines.classifier_data import labelled_splits, teacher_verdicts, unlabelled_texts
from emoreply.pipelines.options import ClassifierOptions
from emoreply.reports.tables import print_agreement
from runtime.console import say
from runtime.training import distributed


def run_classifier(options: ClassifierOptions) -> None:
    splits = labelled_splits(options.data, options.files)
    train = splits.train + teacher_verdicts(options.distil, splits)
    model = _starting_model(options, train, splits)
    if model.settings.context != options.model.context:
        say("There are no dialogues to learn from, so the model reads each text alone.")
    families = None
    if anchors := model.network.anchors:
        families = families_of(model.emotions, options.families)
        anchors.group(families)

    with options.running() as folder:
        train_classifier(model, train, splits.dev, options.training, folder)
        if distributed.is_main():
            _show(model, splits, families, folder)


def _show(
    model: Classifier, splits: Splits[Dialogue], families: list[str] | None, folder: Path
) -> None:
    if families:
        space = Space.of(LabelledDialogues(model, splits.dev), families)
        space.draw(folder / PICTURE)
        cosines = ", ".join(f"{name} {value:.2f}" for name, value in space.mean_cosines().items())
        say(f"Mean cosine between emotions on dev: {cosines}. See {folder / PICTURE}")
    if splits.test:
        print("Test split")
        print_agreement(LabelledDialogues(model, splits.test).score())
    say(f"Use it:  emoreply classify FILE --model {folder}")


def _starting_model(
    options: ClassifierOptions, train: list[Dialogue], splits: Splits[Dialogue]
) -> Classifier:
    torch.manual_seed(options.training.seed)
    if options.continued:
        return Classifier.load_untrained(options.continued)
    more = unlabelled_texts(options.unlabelled, splits)
    model = Classifier.untrained(options.model, train, unlabelled=more, vectors=options.vectors)
    if isinstance(model.network, KET) and options.knowledge != ("none",):
        model.network.graph.set_knowledge(_knowledge(options, model.vocabularies["text"].spellings))
    return model


def _knowledge(options: ClassifierOptions, tokens: list[str]) -> Knowledge:
    lexicon = {word: f for name in options.lexicon for word, f in read_lexicon(name).items()}
    edges = chain.from_iterable(map(read_edges, options.knowledge))
    knowledge = Knowledge.gather(tokens, edges, lexicon)
    linked = knowledge.words[knowledge.words != knowledge.concepts]
    if not len(linked):
        raise InputError("no edge joins two training words; name other --knowledge, or none")
    rated = sum(token in lexicon for token in tokens)
    say(
        f"Of {len(tokens):,} tokens, {len(set(linked)):,} have {len(linked):,} edges "
        f"to concepts, and the lexicon rates {rated:,}."
    )
    return knowledge
