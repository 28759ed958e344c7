"""The pairs that a generator learns from: read, cleaned, labelled where they are not, and cut."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import NamedTuple

import classify
import corpora
import gen
import runtime
from corpora.cache import cached
from corpora.catalogue import in_catalogue, load_pairs
from corpora.cleaning import clean_pairs, describe_skipped
from corpora.emotions import in_order
from corpora.errors import InputError, log
from corpora.records import Pair
from corpora.sources import NO_HINTS, FileHints
from corpora.splits import split_pairs
from corpora.tokenizers import Tokenizer
from corpora.transitions import Transitions
from emoreply import bundled
from emoreply.judge import Judge
from emoreply.tables import describe_emotions
from gen.corpus import TokenisedPairs
from gen.settings import GeneratorSettings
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
_MOST_JUDGED = 5000  # pairs, to count transitions in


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
        splits = split_pairs(labelled_pairs(sources, settings, device, hints))
        log.warning(f"Split by post: {splits.describe()}.")
        log.warning(f"Training replies: {describe_emotions(p.emotion for p in splits.train)}")
        train = TokenisedPairs.of(splits.train, settings, tokenizer)
        return Prepared(train, splits.dev, splits.test, transitions_in(splits.train, device))

    files = [Path(source) for source in sources if not in_catalogue(source)]
    if not all(path.is_file() for path in files):  # a pipe can be read only once
        return prepare()
    packages = (Path(package.__path__[0]) for package in (corpora, runtime, classify, gen))
    ours = [
        path for p in packages for kind in ("py", "tsv", "txt") for path in p.rglob(f"*.{kind}")
    ]
    shaping = (
        [source if in_catalogue(source) else None for source in sources],
        [getattr(settings, name) for name in _SHAPING],
        tokenizer.files() if tokenizer else {},
        hints,
        list(map(version, _LIBRARIES)),
    )
    return cached(
        prepare, [*files, Path(__file__), *sorted([*ours, *bundled.JUDGE.iterdir()])], shaping
    )


def labelled_pairs(
    sources: Sequence[str],
    settings: GeneratorSettings,
    device: DeviceName,
    hints: FileHints = NO_HINTS,
) -> list[Pair]:
    rows = [pair for source in sources for pair in load_pairs(source, hints)]
    log.warning(f"Read {len(rows):,} pairs.")
    pairs, skipped = clean_pairs(rows, replies_per_post=settings.replies_per_post)
    for reason in describe_skipped(skipped):
        log.warning(f"Skipped {reason}.")
    if not pairs:
        raise InputError(f"no pair of {', '.join(sources)} is left; bring others")
    missing = [p for p in pairs if not p.emotion or (settings.post_emotion and not p.post_emotion)]
    if not missing:
        return pairs
    judge = Judge.load(device=device)
    if foreign := [n for n in in_order(p.emotion for p in pairs) if n not in judge.emotions]:
        raise InputError(
            f"line {missing[0].line} has no label, and the judge does not know "
            f"{', '.join(foreign)}; fill in every label, or leave that column out with --columns"
        )
    log.warning(
        f"{len(missing):,} pairs have no label: the bundled judge is labelling post and reply."
    )
    return judge.label(pairs)


def transitions_in(pairs: Sequence[Pair], device: DeviceName = "auto") -> Transitions:
    """By their labels or, if most lack one, by the judge's for a sample of them."""
    if mostly_unlabelled(pairs):
        sample = Random(0).sample(pairs, min(len(pairs), _MOST_JUDGED))
        pairs = Judge.load(device=device).label(sample)
    return Transitions.count(pairs)


def mostly_unlabelled(pairs: Sequence[Pair]) -> bool:
    return 2 * sum(bool(pair.emotion and pair.post_emotion) for pair in pairs) < len(pairs)
