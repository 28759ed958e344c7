"""emoreply classify"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from tyro.conf import Positional

from corpora.catalogue.loading import stream_utterances
from corpora.files import STANDARD_STREAM, writing
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.formats.writers import write_json_lines
from corpora.records import Dialogue, dialogues_of
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.commands.outputs import check_outputs
from emoreply.commands.progress import in_parts
from runtime.settings import DeviceName

if TYPE_CHECKING:
    from emoreply.judge import Judge

_DIALOGUES_AT_ONCE = 10_000


@dataclass(frozen=True)
class Options:
    """Print a JSON record for each text, with its emotion and every emotion's probability."""

    file: Positional[str]
    """A file with a text a line, a table, JSON Lines, a corpus's name, or - for standard input."""
    out: str = STANDARD_STREAM
    """A file, or - for standard output."""
    model: str = bundled.NAME
    """A classifier's folder."""
    concepts: bool = False
    """Also list the concepts that did most for each verdict (attributions). It needs a KET."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    files: FileHints = NO_HINTS


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "classify")
    check_outputs([options.out], [options.file])
    dialogues = dialogues_of(stream_utterances(options.file, options.files))
    with (
        writing(options.out) as stream,
        in_parts(dialogues, _DIALOGUES_AT_ONCE, stream) as parts,
    ):
        from emoreply.judge import Judge

        judge = Judge.load(options.model, device=options.device)
        for part in parts:
            write_json_lines(_records(judge, part, concepts=options.concepts), stream)


def _records(
    judge: "Judge", dialogues: list[Dialogue], *, concepts: bool
) -> Iterator[dict[str, object]]:
    from classify.analysis.attributions import attributions

    texts = [[turn.text for turn in turns] for turns in dialogues]
    verdicts = judge.classify_dialogues(texts)
    attributed = attributions(judge, texts) if concepts else [None] * len(verdicts)
    for row, verdict, edges in zip(chain(*dialogues), verdicts, attributed, strict=True):
        yield {
            "text": verdict.text,
            "emotion": verdict.emotion,
            "probabilities": {k: round(p, 6) for k, p in verdict.probabilities.items()},
            "concepts": edges and [edge._asdict() for edge in edges],
            "line": row.line,
        }
