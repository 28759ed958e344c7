"""Rebuild the bundled mood model.

python -m benchmarks.recipes.mood
python -m benchmarks.recipes.bundle mood runs/mood/model
"""

from itertools import chain
from pathlib import Path

import tyro

from benchmarks.commands import train
from benchmarks.data.moods import SOURCES, divided
from corpora.files import writing
from corpora.formats.writers import write_records

FLAGS = """--vectors google-bert/bert-base-chinese --tokenizer subwords --subwords 6400
    --min-count 2 --embedding-size 96 --hidden-size 96 --window 4 --dropout 0.2
    --token-dropout 0.05 --adversarial 0 --batch-size 128 --max-length 60
    --max-steps 6400 --eval-every 800"""

_REPEATS = {"starter": 1, "everyday": 3, "posts": 1, "chat": 4}


def main(out: Path = Path("runs/mood")) -> None:
    corpora = {source: dict(divided(source)) for source in SOURCES}
    for source, parts in corpora.items():
        with writing(out / f"{source}.jsonl") as stream:
            repeats = parts["train"] * _REPEATS.get(source, 0)
            write_records(chain.from_iterable(chain(repeats, *parts.values())), stream)
    data = [str(out / f"{source}.jsonl") for source in SOURCES]
    train("train-classifier", ["--data", *data, *FLAGS.split()], out / "model")


if __name__ == "__main__":
    tyro.cli(main)
