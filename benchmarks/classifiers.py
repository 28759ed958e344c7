"""The tables of docs/classifiers.md: each variant trained and scored on one corpus.

    python -m benchmarks.classifiers meld --vectors sentence-transformers/all-MiniLM-L6-v2
    python -m benchmarks.classifiers friends --vectors glove.6B.50d.txt
    python -m benchmarks.classifiers mpdd

Runs that have finished are kept in --out, and are not trained again.
"""

import json
from pathlib import Path
from statistics import mean, stdev
from typing import Literal

import tyro

from benchmarks.commands import train
from classify.classifier import Classifier
from classify.training import LabelledDialogues
from corpora.catalogue import load_utterances
from corpora.files import write_json
from corpora.records import dialogues_of
from corpora.splits import split_dialogues
from emoreply.tables import print_table

CorpusName = Literal["meld", "friends", "emotionpush", "mpdd"]

AGHMN = "--arch aghmn --hidden-size 100 --dropout 0.3 --learning-rate 1e-3 --adversarial 0"
CAN_GRU = "--arch can-gru --hidden-size 150 --learning-rate 1e-3"
WEIGHTED_F1 = "--metric weighted-f1 --balance 0.25"
MEMORIES = ("unif-soft", "bif-soft", "unif-agru", "unif-biagru", "bif-agru", "bif-biagru")
CAN_AND_CNN = {
    f"{encoder}-{context}": f"{CAN_GRU} --encoder {encoder} --context {context} "
    "--metric mean-recall"
    for context in ("gru", "grua", "bigru", "bigrua")
    for encoder in ("can", "cnn")
}
VARIANTS: dict[CorpusName, dict[str, str]] = {
    "meld": {
        context: f"{AGHMN} {WEIGHTED_F1} --freeze-vectors --context {context}"
        for context in ("none", *MEMORIES)
    },
    "friends": CAN_AND_CNN,
    "emotionpush": CAN_AND_CNN,
    "mpdd": {
        "bigru-none": f"{AGHMN} {WEIGHTED_F1} --context none",
        "bigru-bif-agru": f"{AGHMN} {WEIGHTED_F1} --context bif-agru",
        "can-none": f"{CAN_GRU} {WEIGHTED_F1} --context none",
        "can-bigru": f"{CAN_GRU} {WEIGHTED_F1} --context bigru",
    },
}


def main(
    corpus: CorpusName, /, vectors: str | None = None, seeds: int = 3, out: Path = Path("runs")
) -> None:
    given = ["--vectors", vectors] if vectors else []
    rows = []
    for name, flags in VARIANTS[corpus].items():
        runs = [
            figures(corpus, [*flags.split(), *given], seed, out / f"{corpus}-{name}-{seed}")
            for seed in range(seeds)
        ]
        rows.append([name, *(summary([run[column] for run in runs]) for column in runs[0])])
    print_table([["", *runs[0]], *rows])


def figures(corpus: str, flags: list[str], seed: int, folder: Path) -> dict[str, float]:
    """The dev score that chose the checkpoint, and every test score."""
    result = folder / "figures.json"
    if not result.exists():
        run = ["--data", corpus, "--patience", "2", "--seed", str(seed)]
        train("train-classifier", [*flags, *run], folder)
        model = Classifier.load(folder)
        _, *held_out = split_dialogues(dialogues_of(load_utterances(corpus)))
        dev, test = (LabelledDialogues(model, part).score().figures for part in held_out)
        write_json(result, {f"dev {model.settings.metric}": dev[model.settings.metric]} | test)
    return json.loads(result.read_bytes())


def summary(shares: list[float]) -> str:
    return f"{100 * mean(shares):.1f}" + (f" ± {100 * stdev(shares):.1f}" if shares[1:] else "")


if __name__ == "__main__":
    tyro.cli(main)
