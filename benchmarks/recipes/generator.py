"""Rebuild the bundled generator and its reranker, in the stages that docs/generator.md describes.

    python -m benchmarks.recipes.generator
    python -m benchmarks.recipes.bundle generator runs/generator/4

Started again, it goes on from where it stopped.
"""

import re
from pathlib import Path
from shutil import copytree

import torch
import tyro

from benchmarks.commands import train
from benchmarks.data.rated_replies import ratings
from corpora.catalogue.loading import load_pairs
from corpora.files import writing
from corpora.formats.writers import write_records
from corpora.records import Pair
from corpora.splits import post_hash, stable_hash
from corpora.transitions import Transitions
from gen.generator import Generator
from gen.settings import RERANKER_FOLDER
from gen.training.reranker_task import RatedPair, RerankerTask
from runtime.settings import TrainingSettings
from runtime.training.loop import fit

STAGES = {
    1: """--data lccc stc guyu kuakua starter --replies-per-post 10 --learning-rate 2e-3
        --vectors google-bert/bert-base-chinese --max-steps 6000 --eval-every 1000""",
    2: "--data starter --dropout 0.25 --max-steps 3600 --eval-every 450 --patience 2",
    3: "--max-steps 600 --eval-every 200 --learning-rate 7e-4",
    4: "--max-steps 250 --eval-every 250 --learning-rate 7e-4",
}
RERANKER = TrainingSettings(batch_size=128, eval_every=350, max_steps=1750)

# Without one of these, an angry reply reads as sulking (哼) or as disgust (可恶).
_PLAIN_ANGER = re.compile("气死|气人|生气|气炸|火大|恼火|怒")


def run_stage(number: int, out: Path, pairs: list[Pair] | None = None) -> None:
    flags = [*STAGES[number].split(), "--balance", "0", "--batch-size", "128"]
    if number > 1:
        flags += ["--init", str(out / str(number - 1))]
    if pairs:
        with writing(data := out / f"{number}.jsonl") as stream:
            write_records(pairs, stream)
        flags += ["--data", str(data)]
    train("train", flags, out / str(number))


def accepted() -> list[Pair]:
    """The accepted replies, and enough of the starter corpus to keep the model's range."""
    kept = [pair for pair in load_pairs("starter") if stable_hash(pair.post) % 6 == 0]
    return [pair for pair, good in ratings() if good] + kept


def with_plain_anger(pairs: list[Pair]) -> list[Pair]:
    pairs = pairs + [pair for pair in load_pairs("starter") if pair.emotion == "anger"]
    return [pair for pair in pairs if pair.emotion != "anger" or _PLAIN_ANGER.search(pair.reply)]


def train_reranker(generator: Path) -> None:
    parts: tuple[list[RatedPair], list[RatedPair]] = [], []
    for rating in ratings():
        parts[post_hash(rating[0].post) % 16 == 0].append(rating)  # train, dev
    torch.manual_seed(0)
    fit(RerankerTask(Generator.load(generator), *parts), RERANKER, generator / RERANKER_FOLDER)


def main(out: Path = Path("runs/generator")) -> None:
    run_stage(1, out)
    run_stage(2, out)
    run_stage(3, out, accepted())
    train_reranker(out / "3")
    run_stage(4, out, with_plain_anger(accepted()))
    copytree(out / "3" / RERANKER_FOLDER, out / "4" / RERANKER_FOLDER, dirs_exist_ok=True)
    Transitions.load(out / "1").save(out / "4")  # the only stage with people's own replies


if __name__ == "__main__":
    tyro.cli(main)
