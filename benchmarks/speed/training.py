"""Pairs trained on in a second, beside OpenNMT-py, in one run.

make peer
python -m benchmarks.speed.training
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import tyro

from benchmarks.speed.toolkits import WARM_UP, Recipe, train, write_corpus
from corpora.catalogue.loading import load_pairs
from emoreply.reports.tables import print_table
from runtime.device import pick_precision

_PAIRS = {"OpenNMT-py": 6000, "emoreply": 25_000}  # that are timed


def main(batches: tuple[int, ...] = (64, 256, 512)) -> None:
    precisions = dict.fromkeys(["float32", pick_precision(torch.device("cpu"), "auto")])
    recipes = [
        Recipe(toolkit, batch, precision, attend_after=toolkit == "emoreply" and batch > 64)
        for batch in batches
        for precision in precisions
        for toolkit in _PAIRS
    ]
    rows: list[list[str]] = []
    with TemporaryDirectory() as scratch:
        write_corpus(load_pairs("weibo")[::3], data := Path(scratch))
        for recipe in recipes:
            steps = WARM_UP * (1 + max(round(_PAIRS[recipe.toolkit] / recipe.batch / WARM_UP), 1))
            run = train(recipe, data, data / str(len(rows)), steps=steps)
            rows.append([str(recipe), f"{recipe.batch / run.seconds_a_step:,.0f}"])
    print_table([[f"on {torch.get_num_threads()} threads", "pairs a second"], *rows])


if __name__ == "__main__":
    tyro.cli(main)
