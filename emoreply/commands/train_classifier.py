"""emoreply train-classifier"""

from collections.abc import Sequence
from dataclasses import replace

from classify.settings import ARCHITECTURES, for_fine_tuning
from emoreply.commands.flags import parse
from emoreply.pipelines.options import ClassifierOptions

_FOR_OWN_TOKENS = ("tokenizer", "subwords", "min_count", "max_vocab", "embedding_size")
_WIDEST_VECTORS = 1024


def main(flags: Sequence[str]) -> None:
    # The first parse finds where the defaults come from, and the second lays the flags on them.
    defaults = _defaults(parse(ClassifierOptions, flags, "train-classifier"))
    options = parse(ClassifierOptions, flags, "train-classifier", defaults=defaults)
    _refuse_unused_flags(options, defaults)
    options.check()
    from emoreply.pipelines.train_classifier import run_classifier

    run_classifier(options)


def _defaults(given: ClassifierOptions) -> ClassifierOptions:
    if given.resume and not given.arch:
        return given.recorded()
    model, training = ARCHITECTURES[given.arch or "aghmn"]
    if given.model.pretrained:
        model, training = for_fine_tuning(model, training)
    # Pretrained vectors are for whole words, and know the rare ones too.
    words = replace(model, tokenizer="words", min_count=1, embedding_size=_WIDEST_VECTORS)
    start = given.recorded() if given.resume else ClassifierOptions()
    return replace(
        start,
        model=words if given.vectors and not given.model.pretrained else model,
        training=training,
    )


def _refuse_unused_flags(options: ClassifierOptions, defaults: ClassifierOptions) -> None:
    model, encoder = options.model, f"--encoder {options.model.encoder}"
    unused = [
        (model.pretrained, "a pretrained encoder", ("vectors", "unlabelled", *_FOR_OWN_TOKENS)),
        (not model.pretrained, encoder, ("tuned_layers",)),
        (options.vectors, "--vectors", ("unlabelled",)),
        (model.encoder != "ket", encoder, ("knowledge", "lexicon")),
        (options.knowledge == ("none",), "--knowledge none", ("lexicon",)),
        (model.metric_learning == "none", "--metric-learning none", ("families",)),
    ]
    for applies, cause, names in unused:
        if applies:
            options.refuse_unused(names, cause, defaults)
