"""emoreply label"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tyro.conf import Positional

from corpora.catalogue.loading import stream_all_pairs
from corpora.emotions import describe_emotions
from corpora.errors import InputError
from corpora.files import STANDARD_STREAM, writing
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.formats.writers import write_records
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.commands.outputs import check_outputs
from emoreply.commands.progress import in_parts
from runtime.console import say
from runtime.settings import DeviceName

_PAIRS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Options:
    """Write pairs as JSON Lines, with an emotion for each post and reply that had none."""

    pairs: Positional[tuple[str, ...]]
    """A file of pairs, a corpus's name, or - for standard input; or two parallel files."""
    out: str = STANDARD_STREAM
    """A file, or - for standard output."""
    model: str = bundled.NAME
    """A classifier's folder."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    files: FileHints = NO_HINTS


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "label")
    check_outputs([options.out], options.pairs)
    if not options.pairs:
        raise InputError("name a file of posts and replies")
    from emoreply.judge import Judge

    judge = Judge.load(options.model, device=options.device)
    given = stream_all_pairs(options.pairs, options.files.keeping(judge.emotions))
    emotions, kept = Counter[str | None](), 0
    with (
        writing(options.out) as stream,
        in_parts(given, _PAIRS_AT_ONCE, stream) as parts,
    ):
        for pairs in parts:
            write_records(labelled := judge.label(pairs), stream)
            emotions.update(pair.emotion for pair in labelled)
            kept += sum(pair.emotion is not None for pair in pairs)
    say(f"Model-labelled {emotions.total() - kept:,} replies; {kept:,} kept their own labels.")
    say(f"Replies: {describe_emotions(emotions.elements())}")
