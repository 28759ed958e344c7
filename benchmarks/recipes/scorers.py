"""Rebuild the bundled relevance and fluency scorers, from `weibo`'s training split.

python -m benchmarks.recipes.scorers
python -m benchmarks.recipes.bundle matcher runs/scorers/matcher
python -m benchmarks.recipes.bundle fluency runs/scorers/fluency
"""

import random
from collections.abc import Iterator
from pathlib import Path

import torch
import tyro

from benchmarks.commands import train
from benchmarks.data.damage import damaged
from corpora.catalogue.loading import load_pairs
from corpora.cleaning import clean_pairs
from corpora.files import writing
from corpora.formats.writers import write_records
from corpora.records import SPLITS, Pair, Utterance
from corpora.splits import Splits, split_pairs
from gen.evaluation.matcher_task import MatcherTask
from gen.evaluation.measures import BROKEN, FLUENT
from runtime.settings import ModelSettings, TrainingSettings
from runtime.training.loop import fit

MATCHER = ModelSettings(
    tokenizer="characters", min_count=3, embedding_size=96, hidden_size=192, dropout=0.1
)
MATCHER_TRAINING = TrainingSettings(batch_size=256, learning_rate=2e-3, max_steps=2400, patience=1)
FLUENCY = """--tokenizer characters --min-count 3 --embedding-size 96 --hidden-size 96
    --dropout 0.1 --token-dropout 0 --adversarial 0 --balance 1 --batch-size 256 --max-steps 5000
    --metric mean-recall"""


def fluency_examples(splits: Splits[Pair]) -> Iterator[Utterance]:
    rng = random.Random(0)
    for split, pairs in zip(SPLITS, splits, strict=True):
        texts = list(dict.fromkeys(text for pair in pairs for text in (pair.reply, pair.post)))
        real, long = set(texts), [text for text in texts if 4 <= len(text) <= 40]
        yield from (Utterance(text, FLUENT, split=split) for text in texts if len(text) <= 40)
        corrupted = (damaged(text, rng.choice(long), rng) for text in long)
        yield from (Utterance(text, BROKEN, split=split) for text in corrupted if text not in real)


def main(out: Path = Path("runs/scorers")) -> None:
    splits = split_pairs(clean_pairs(load_pairs("weibo"), replies_per_post=5)[0])
    torch.manual_seed(0)
    fit(MatcherTask(MATCHER, splits.train, splits.dev), MATCHER_TRAINING, out / "matcher")
    with writing(examples := out / "fluency.jsonl") as stream:
        write_records(fluency_examples(splits), stream)
    train("train-classifier", ["--data", str(examples), *FLUENCY.split()], out / "fluency")


if __name__ == "__main__":
    tyro.cli(main)
