"""Pairs with an emotion for each reply: their own, or else the bundled judge's."""

from collections.abc import Sequence
from random import Random

from corpora.catalogue.loading import stream_all_pairs
from corpora.cleaning import clean_pairs, describe_skipped
from corpora.emotions import in_order
from corpora.errors import InputError, log
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.records import Pair
from corpora.transitions import Transitions
from emoreply.judge import Judge
from gen.settings import GeneratorSettings
from runtime.settings import DeviceName

_MOST_JUDGED = 5000  # pairs, to count transitions in


def labelled_pairs(
    sources: Sequence[str],
    settings: GeneratorSettings,
    device: DeviceName,
    hints: FileHints = NO_HINTS,
) -> list[Pair]:
    rows = list(stream_all_pairs(sources, hints))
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
