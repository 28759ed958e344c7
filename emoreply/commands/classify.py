"""emoreply classify"""

from collections.abc import Sequence
from dataclasses import dataclass

from tyro.conf import Positional

from corpora.catalogue import load_utterances
from corpora.files import STANDARD_STREAM, writing
from corpora.records import dialogues_of
from corpora.writers import write_json_lines
from emoreply import bundled
from emoreply.flags import parse
from runtime.settings import DeviceName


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
    """Also list the concepts that each verdict leaned on. The model must be a KET."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "classify")
    utterances = load_utterances(options.file)
    from classify.leanings import leanings
    from emoreply.judge import Judge

    judge = Judge.load(options.model, device=options.device)
    with writing(options.out, inputs=[options.file]) as stream:
        dialogues = [[turn.text for turn in turns] for turns in dialogues_of(utterances)]
        verdicts = judge.classify_dialogues(dialogues)
        leaned = leanings(judge, dialogues) if options.concepts else [None] * len(verdicts)
        records = (
            {
                "text": verdict.text,
                "emotion": verdict.emotion,
                "probabilities": {k: round(p, 6) for k, p in verdict.probabilities.items()},
                "concepts": concepts and [leaning._asdict() for leaning in concepts],
                "line": row.line,
            }
            for row, verdict, concepts in zip(utterances, verdicts, leaned, strict=True)
        )
        write_json_lines(records, stream)
