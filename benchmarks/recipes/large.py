"""Rebuild the large generator and its reranker, in the stages that docs/generator.md describes.

    python -m benchmarks.recipes.large
    python -m benchmarks.recipes.bundle large runs/large/reranked

Started again, it goes on from where it stopped.
"""

from pathlib import Path
from typing import NamedTuple

import tyro

from benchmarks.commands import train
from benchmarks.data.rated_candidates import accepted, write_sheet
from benchmarks.data.written_replies import written
from corpora.files import writing
from corpora.formats.writers import write_records


class Stage(NamedTuple):
    posts: slice
    chat: slice = slice(0)
    own_replies: bool = False
    learning_rate: float = 1e-3
    steps: int | None = None
    """By default, one epoch."""


_ALL = slice(None)
STAGES = {
    1: Stage(slice(3000)),
    2: Stage(slice(3000, 6000)),
    3: Stage(slice(6000, 12_000)),
    4: Stage(slice(15_000)),
    5: Stage(slice(15_000, 23_000), _ALL),
    6: Stage(slice(8000, 32_309), _ALL, learning_rate=7e-4, steps=1426),
    7: Stage(slice(32_309, 32_809), slice(0, None, 6), own_replies=True, learning_rate=3e-4),
}
RERANKER = "--learning-rate 6e-4 --max-steps 540 --eval-every 540"

_BATCH = 96  # pairs
_TRAINED = 0.96  # of the pairs; the others are dev and test


def run_stage(number: int, out: Path) -> None:
    stage = STAGES[number]
    answered = written("posts")[stage.posts] + written("chat")[stage.chat]
    pairs = [pair for each in answered for pair in each.pairs()]
    if stage.own_replies:
        pairs += accepted()
    with writing(data := out / f"{number}.jsonl") as stream:
        write_records(pairs, stream)
    start = ["--init", str(out / str(number - 1))] if number > 1 else ["--preset", "bert"]
    flags = f"""--batch-size {_BATCH} --learning-rate {stage.learning_rate} --balance 0
        --max-steps {stage.steps or round(_TRAINED * len(pairs) / _BATCH)} --eval-every 2000
        --default-candidates 8 --beam-candidates"""
    train("train", [*start, "--data", str(data), *flags.split()], out / str(number))


def train_reranker(out: Path) -> None:
    write_sheet(sheet := out / "sheet.csv")
    flags = ["--init", str(out / str(max(STAGES))), "--data", str(sheet), *RERANKER.split()]
    train("train-reranker", flags, out / "reranked")


def main(out: Path = Path("runs/large")) -> None:
    for number in STAGES:
        run_stage(number, out)
    train_reranker(out)


if __name__ == "__main__":
    tyro.cli(main)
