"""The pairs that a generator learns from: read, cleaned, and labelled where they are not."""

from collections.abc import Sequence

from corpora.catalogue import load_pairs
from corpora.cleaning import clean_pairs, describe_skipped
from corpora.emotions import in_order
from corpora.errors import InputError
from corpora.records import Pair
from corpora.sources import NO_HINTS, FileHints
from emoreply.judge import Judge
from gen.settings import GeneratorSettings
from runtime.console import say
from runtime.settings import DeviceName


def labelled_pairs(
    sources: Sequence[str],
    settings: GeneratorSettings,
    device: DeviceName,
    hints: FileHints = NO_HINTS,
) -> list[Pair]:
    rows = [pair for source in sources for pair in load_pairs(source, hints)]
    say(f"Read {len(rows):,} pairs from {', '.join(sources)}.")
    pairs, skipped = clean_pairs(rows, replies_per_post=settings.replies_per_post)
    for reason in describe_skipped(skipped):
        say(f"Skipped {reason}.")
    if not pairs:
        raise InputError(f"no pair of {', '.join(sources)} is left; bring others")
    missing = [p for p in pairs if not p.emotion or (settings.post_emotion and not p.post_emotion)]
    if not missing:
        return pairs
    judge = Judge.load(device=device)
    if foreign := [n for n in in_order(p.emotion for p in pairs) if n not in judge.emotions]:
        raise InputError(
            f"line {missing[0].line} has no label, and the judge does not know "
            f"{', '.join(foreign)}; fill in every label"
        )
    say(f"{len(missing):,} pairs have no label: the bundled judge is labelling post and reply.")
    return judge.label(pairs)
