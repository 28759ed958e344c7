"""Rebuild the large generator, in the stages that docs/generator.md describes.

    python -m benchmarks.recipes.large
    python -m benchmarks.recipes.bundle large runs/large/final

Started again, it goes on from where it stopped.
"""

from itertools import pairwise
from pathlib import Path

import tyro

from benchmarks.commands import train
from benchmarks.data.written_replies import Answered, written
from corpora.files import writing
from corpora.formats.writers import write_records

STOPS = (3000, 6000, 12_000, 24_000)
"""The first epoch stops after so many real posts, so that its stages give a learning curve."""

_BATCH = 96  # pairs
_TRAINED = 0.96  # of the pairs; the others are dev and test


def run_stage(answered: list[Answered], start: list[str], folder: Path, rate: float) -> None:
    """One epoch."""
    pairs = [pair for each in answered for pair in each.pairs()]
    with writing(data := folder.with_suffix(".jsonl")) as stream:
        write_records(pairs, stream)
    steps = round(_TRAINED * len(pairs) / _BATCH)
    flags = f"""--data {data} --batch-size {_BATCH} --learning-rate {rate} --balance 0
        --max-steps {steps} --eval-every 700"""
    train("train", [*start, *flags.split()], folder)


def main(out: Path = Path("runs/large")) -> None:
    posts, chat = written("posts"), written("chat")
    parts = [posts[start:end] for start, end in pairwise([0, *STOPS, None])]
    parts[3] += chat
    start = ["--preset", "bert"]
    for number, part in enumerate(parts, 1):
        run_stage(part, start, out / str(number), 1e-3)
        start = ["--init", str(out / str(number))]
    run_stage(posts + chat, start, out / "final", 6e-4)


if __name__ == "__main__":
    tyro.cli(main)
