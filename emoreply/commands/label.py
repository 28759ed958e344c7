"""emoreply label"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tyro.conf import Positional

from corpora.catalogue.loading import stream_pairs
from corpora.emotions import describe_emotions
from corpora.files import STANDARD_STREAM, writing
from corpora.formats.sources import NO_HINTS, FileHints
from corpora.formats.writers import write_records
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.commands.progress import in_parts
from runtime.console import say
from runtime.settings import DeviceName

_PAIRS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Options:
    """Write pairs as JSON Lines, with an emotion for each post and reply that had none."""

    pairs: Positional[str]
    """A file of posts and replies, a corpus's name, or - for standard input."""
    out: str = STANDARD_STREAM
    """A file, or - for standard output."""
    model: str = bundled.NAME
    """A classifier's folder."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    files: FileHints = NO_HINTS


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "label")
    from emoreply.judge import Judge

    judge = Judge.load(options.model, device=options.device)
    given = stream_pairs(options.pairs, options.files.keeping(judge.emotions))
    emotions, kept = Counter[str | None](), 0
    with (
        writing(options.out, inputs=[options.pairs]) as stream,
        in_parts(given, _PAIRS_AT_ONCE, stream) as parts,
    ):
        for pairs in parts:
            write_records(labelled := judge.label(pairs), stream)
            emotions.update(pair.emotion for pair in labelled)
            kept += sum(pair.emotion is not None for pair in pairs)
    say(f"Model-labelled {emotions.total() - kept:,} replies; {kept:,} kept their own labels.")
    say(f"Replies: {describe_emotions(emotions.elements())}")
