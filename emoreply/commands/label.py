"""emoreply label"""

from collections.abc import Sequence
from dataclasses import dataclass

from tyro.conf import Positional

from corpora.catalogue import load_pairs
from corpora.files import STANDARD_STREAM, writing
from corpora.writers import write_records
from emoreply import bundled
from emoreply.flags import parse
from emoreply.tables import describe_emotions
from runtime.console import say
from runtime.settings import DeviceName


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


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "label")
    pairs = load_pairs(options.pairs)
    from emoreply.judge import Judge

    judge = Judge.load(options.model, device=options.device)
    with writing(options.out, inputs=[options.pairs]) as stream:
        labelled = judge.label(pairs)
        write_records(labelled, stream)
    kept = sum(pair.emotion is not None for pair in pairs)
    say(f"Model-labelled {len(pairs) - kept:,} replies; {kept:,} kept their own labels.")
    say(f"Replies: {describe_emotions(pair.emotion for pair in labelled)}")
