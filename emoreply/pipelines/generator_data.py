"""The pairs that a generator learns from: read, cleaned, labelled where they are not, and cut."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from corpora.cache import cached
from corpora.catalogue.loading import in_catalogue
from corpora.emotions import describe_emotions
from corpora.errors import log
from corpora.formats.hints import FileHints
from corpora.records import Pair
from corpora.splits import split_pairs
from corpora.text.tokenizers import Tokenizer
from corpora.transitions import Transitions
from emoreply import bundled, labelling
from emoreply.packages import PACKAGES, ROOT
from gen.settings import GeneratorSettings
from gen.tokenised import TokenisedPairs
from runtime.settings import DeviceName

_SHAPING = (
    "replies_per_post",
    "post_emotion",
    "tokenizer",
    "subwords",
    "word_roles",
    "max_post_length",
)
_LIBRARIES = ("chardet", "jieba", "numpy", "opencc", "openpyxl", "sentencepiece", "torch")


class Prepared(NamedTuple):
    train: TokenisedPairs
    dev: list[Pair]
    test: list[Pair]
    transitions: Transitions


def prepared(
    sources: Sequence[str],
    settings: GeneratorSettings,
    tokenizer: Tokenizer | None,
    device: DeviceName,
    hints: FileHints,
) -> Prepared:
    """From the cache, if the data, the settings that shape it and our own code are the same."""

    def prepare() -> Prepared:
        splits = split_pairs(labelling.labelled_pairs(sources, settings, device, hints))
        log.warning(f"Split by post: {splits.describe()}.")
        log.warning(f"Training replies: {describe_emotions(p.emotion for p in splits.train)}")
        train = TokenisedPairs.of(splits.train, settings, tokenizer)
        return Prepared(
            train, splits.dev, splits.test, labelling.transitions_in(splits.train, device)
        )

    files = [Path(source) for source in sources if not in_catalogue(source)]
    if not all(path.is_file() for path in files):  # a pipe can be read only once
        return prepare()
    shaping = (
        [source if in_catalogue(source) else None for source in sources],
        [getattr(settings, name) for name in _SHAPING],
        tokenizer.files() if tokenizer else {},
        hints,
        list(map(version, _LIBRARIES)),
    )
    return cached(prepare, [*files, *_own_files()], shaping)


def _own_files() -> list[Path]:
    """The code and data of ours that the result may depend on."""
    patterns = [f"{name}/**/*.{kind}" for name in PACKAGES for kind in ("py", "tsv", "txt")]
    below = [path for pattern in patterns for path in ROOT.glob(pattern)]
    return sorted([Path(__file__), Path(labelling.__file__), *below, *bundled.JUDGE.iterdir()])
