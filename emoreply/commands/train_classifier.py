"""emoreply train-classifier"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classify.settings import ARCHITECTURES, Architecture, ClassifierSettings, for_fine_tuning
from corpora.errors import InputError
from emoreply.classifier_data import labelled_splits, teacher_verdicts, unlabelled_texts
from emoreply.flags import parse
from emoreply.runs import RunOptions
from emoreply.tables import print_agreement
from runtime.console import say
from runtime.settings import TrainingSettings, flag

_FOR_OWN_TOKENS = ("tokenizer", "subwords", "min_count", "max_vocab", "embedding_size")
_WIDEST_VECTORS = 1024


@dataclass(frozen=True, kw_only=True)
class Options(RunOptions):
    """Train a classifier on labelled texts or dialogues, and score it on their test split.

    The defaults shown are those of --arch aghmn.
    """

    _sources = ("data", "distil")

    arch: Architecture | None = None
    """Settings to start from. Other flags override them."""
    distil: tuple[str, ...] = ()
    """Also learn a teacher's probabilities, from files that `emoreply classify` wrote."""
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
    _refuse_idle_flags(options, defaults)
    options.check()
    splits = labelled_splits(options.data)
    train = splits.train + teacher_verdicts(options.distil, splits)
    import torch

    from classify.classifier import Classifier
    from classify.training import LabelledDialogues, train_classifier

    torch.manual_seed(options.training.seed)
    if options.resume and options.out:
        model = Classifier.load_untrained(options.out)
    else:
        more = unlabelled_texts(options.unlabelled, splits)
        model = Classifier.untrained(options.model, train, unlabelled=more, vectors=options.vectors)
    if model.settings.context != options.model.context:
        say("There are no dialogues to learn from, so the model reads each text alone.")
    folder = options.begin()
    train_classifier(model, train, splits.dev, options.training, folder)
    if splits.test:
        print("Test split")
        print_agreement(LabelledDialogues(model, splits.test).score())
    say(f"Use it:  emoreply classify FILE --model {folder}")


def _defaults(given: Options) -> Options:
    if given.resume and not given.arch:
        return given.recorded()
    model, training = ARCHITECTURES[given.arch or "aghmn"]
    if given.model.pretrained:
        model, training = for_fine_tuning(model, training)
    # Pretrained vectors are for whole words, and know the rare ones too.
    words = replace(model, tokenizer="words", min_count=1, embedding_size=_WIDEST_VECTORS)
    start = given.recorded() if given.resume else Options()
    return replace(
        start,
        model=words if given.vectors and not given.model.pretrained else model,
        training=training,
    )


def _refuse_idle_flags(options: Options, defaults: Options) -> None:
    idle: tuple[str, ...]
    if options.model.pretrained:
        cause, idle = "a pretrained encoder", ("vectors", "unlabelled", *_FOR_OWN_TOKENS)
    elif options.vectors:
        cause, idle = "--vectors", ("unlabelled", "tuned_layers")
    else:
        cause, idle = f"--encoder {options.model.encoder}", ("tuned_layers",)
    given, usual = (vars(each) | vars(each.model) for each in (options, defaults))
    for name in idle:
        if given[name] != usual[name]:
            raise InputError(f"{cause} leaves {flag(name)} nothing to do")
