"""emoreply train-classifier"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classify.settings import ARCHITECTURES, Architecture, ClassifierSettings
from corpora.catalogue import load_records, load_utterances
from corpora.errors import InputError
from corpora.normalise import normalise
from corpora.records import Dialogue, Pair, dialogues_of
from corpora.splits import Splits, is_reserved, split_dialogues
from emoreply.flags import parse
from emoreply.runs import RunOptions
from emoreply.tables import describe_emotions, print_agreement
from runtime.console import say
from runtime.settings import TrainingSettings


@dataclass(frozen=True, kw_only=True)
class Options(RunOptions):
    """Train a classifier on labelled texts or dialogues, and score it on their test split.

    The defaults shown are those of --arch aghmn.
    """

    arch: Architecture | None = None
    """Settings to start from. Other flags override them."""
    vectors: str | None = None
    """Start token vectors from a GloVe or word2vec file, or a pretrained model's table."""
    unlabelled: tuple[str, ...] = ()
    """More texts or pairs, such as `weibo`, to learn the first token vectors from."""
    model: ClassifierSettings = ARCHITECTURES["aghmn"][0]
    training: TrainingSettings = ARCHITECTURES["aghmn"][1]


def main(flags: Sequence[str]) -> None:
    # The first reading finds where the defaults come from, and the second lays the flags on them.
    defaults = _defaults(parse(Options, flags, "train-classifier"))
    options = parse(Options, flags, "train-classifier", defaults=defaults)
    if options.vectors and (
        options.unlabelled or options.model.embedding_size != defaults.model.embedding_size
    ):
        raise InputError("--vectors leaves --unlabelled and --embedding-size nothing to do")
    options.check()
    splits = _labelled_splits(options.data)
    import torch

    from classify.classifier import Classifier
    from classify.training import ClassifierTask, LabelledDialogues
    from runtime.loop import fit

    torch.manual_seed(options.training.seed)
    if options.resume and options.out:
        model = Classifier.load_untrained(options.out)
    else:
        more = _more_texts(options, splits)
        model = Classifier.untrained(
            options.model, splits.train, unlabelled=more, vectors=options.vectors
        )
    if model.settings.context != options.model.context:
        say("There are no dialogues to learn from, so the model reads each text alone.")
    task = ClassifierTask(model, splits.train, splits.dev, balance=options.training.balance)
    folder = options.begin()
    fit(task, options.training, folder)
    if splits.test:
        print("Test split")
        print_agreement(LabelledDialogues(model, splits.test).score())
    say(f"Use it:  emoreply classify FILE --model {folder}")


def _defaults(given: Options) -> Options:
    if given.resume and not given.arch:
        return given.recorded()
    model, training = ARCHITECTURES[given.arch or "aghmn"]
    # Pretrained vectors are for whole words, and know the rare ones too.
    words = replace(model, tokenizer="words", min_count=1)
    data = given.recorded().data if given.resume else ()
    return Options(data=data, model=words if given.vectors else model, training=training)


def _labelled_splits(sources: Sequence[str]) -> Splits[Dialogue]:
    if not sources:
        raise InputError("name labelled texts with --data, such as --data ecg-sentences")
    dialogues = [d for name in sources for d in dialogues_of(load_utterances(name, labelled=True))]
    labelled = [turns for turns in dialogues if any(turn.emotion for turn in turns)]
    if not labelled:
        raise InputError(f"{', '.join(sources)} has no labels; add a column named emotion")
    splits = split_dialogues(labelled)
    if not splits.train or not splits.dev:
        raise InputError(f"{len(labelled)} labelled texts leave train or dev empty; bring more")
    unlabelled, repeats = len(dialogues) - len(labelled), len(labelled) - sum(map(len, splits))
    say(f"Skipped {unlabelled:,} without a label and {repeats:,} repeats: {splits.describe()}.")
    emotions = [turn.emotion for turns in splits.train for turn in turns]
    say(f"Training texts: {describe_emotions(emotions)}")
    return splits


def _more_texts(options: Options, splits: Splits[Dialogue]) -> list[str]:
    """The distinct unlabelled texts, less any that are held out."""
    texts = {
        text
        for source in options.unlabelled
        for record in load_records(source)
        for text in ((record.post, record.reply) if isinstance(record, Pair) else (record.text,))
    }
    held_out = {normalise(turn.text) for turns in splits.dev + splits.test for turn in turns}
    return sorted(text for text in set(map(normalise, texts)) - held_out if not is_reserved(text))
