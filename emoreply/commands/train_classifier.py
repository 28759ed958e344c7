"""emoreply train-classifier"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from classify.settings import ARCHITECTURES, Architecture, ClassifierSettings, for_fine_tuning
from corpora.conceptnet import EXTRACTS
from corpora.errors import InputError
from corpora.lexicons import LEXICONS
from emoreply.flags import parse
from emoreply.runs import RunOptions
from runtime.settings import TrainingSettings, flag

_FOR_OWN_TOKENS = ("tokenizer", "subwords", "min_count", "max_vocab", "embedding_size")
_WIDEST_VECTORS = 1024


@dataclass(frozen=True, kw_only=True)
class Options(RunOptions):
    """Train a classifier on labelled texts or dialogues, and score it on their test split.

    The defaults shown are those of --arch aghmn.
    """

    _sources = ("data", "distil", "vectors", "unlabelled", "knowledge", "lexicon", "families")

    arch: Architecture | None = None
    """Settings to start from. Other flags override them."""
    distil: tuple[str, ...] = ()
    """Also learn a teacher's probabilities, from files that `emoreply classify` wrote."""
    vectors: str | None = None
    """Start token vectors from a GloVe or word2vec file, or a pretrained model's table."""
    unlabelled: tuple[str, ...] = ()
    """More texts or pairs, such as `weibo`, to learn the first token vectors from."""
    knowledge: tuple[str, ...] = EXTRACTS
    """KET's concepts: ConceptNet's dump, files of triples, these extracts, or `none`."""
    lexicon: tuple[str, ...] = LEXICONS
    """KET's valence and arousal: files such as NRC VAD, or these lexicons."""
    families: str | None = None
    """For --metric-learning: a JSON file of each family's emotions. By default, sentiments."""
    model: ClassifierSettings = ARCHITECTURES["aghmn"][0]
    training: TrainingSettings = ARCHITECTURES["aghmn"][1]


def main(flags: Sequence[str]) -> None:
    # The first reading finds where the defaults come from, and the second lays the flags on them.
    defaults = _defaults(parse(Options, flags, "train-classifier"))
    options = parse(Options, flags, "train-classifier", defaults=defaults)
    _refuse_idle_flags(options, defaults)
    options.check()
    from emoreply.train_classifier import run_classifier

    run_classifier(options)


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
    model, encoder = options.model, f"--encoder {options.model.encoder}"
    idle = [
        (model.pretrained, "a pretrained encoder", ("vectors", "unlabelled", *_FOR_OWN_TOKENS)),
        (not model.pretrained, encoder, ("tuned_layers",)),
        (options.vectors, "--vectors", ("unlabelled",)),
        (model.encoder != "ket", encoder, ("knowledge", "lexicon")),
        (options.knowledge == ("none",), "--knowledge none", ("lexicon",)),
        (model.metric_learning == "none", "--metric-learning none", ("families",)),
    ]
    given, usual = (vars(each) | vars(each.model) for each in (options, defaults))
    for applies, cause, names in idle:
        for name in names:
            if applies and given[name] != usual[name]:
                raise InputError(f"{cause} leaves {flag(name)} nothing to do")
