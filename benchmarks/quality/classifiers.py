"""The tables of docs/classifiers.md: each variant trained and scored on one corpus.

    python -m benchmarks.quality.classifiers meld --vectors sentence-transformers/all-MiniLM-L6-v2
    python -m benchmarks.quality.classifiers friends --vectors glove.6B.50d.txt
    python -m benchmarks.quality.classifiers goemotions

Runs that have finished are kept in --out, and are not trained again.
"""

import json
from pathlib import Path
from statistics import mean, stdev
from typing import Literal, get_args

import tyro

from benchmarks.commands import train
from classify.analysis.space import Space
from classify.classifier import Classifier
from classify.knowledge.families import families_of
from classify.settings import MetricLearning
from classify.training import LabelledDialogues
from corpora.catalogue.loading import load_utterances
from corpora.files import write_json
from corpora.records import dialogues_of
from corpora.splits import split_dialogues
from emoreply.reports.tables import print_table

Study = Literal[
    "meld", "friends", "emotionpush", "mpdd", "meld-pretrained",
    "meld-ket", "emorynlp-ket", "dailydialog-ket", "goemotions", "cped",
]  # fmt: skip
"""Each opens with its corpus's name."""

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
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
KET = "--arch ket --freeze-vectors --token-dropout 0.05"
FINE_TUNING = "--arch hyperbolic --batch-size 64 --learning-rate 4e-3 --tuned-layers 3"


def with_and_without_knowledge(flags: str) -> dict[str, str]:
    ket = f"{KET} --vectors {MINILM} {flags}"
    return {"knowledge": ket, "none": f"{ket} --knowledge none"}


VARIANTS: dict[Study, dict[str, str]] = {
    "meld-ket": with_and_without_knowledge(f"{WEIGHTED_F1} --max-length 50"),
    "emorynlp-ket": with_and_without_knowledge("--metric weighted-f1 --balance 0.4"),
    "dailydialog-ket": with_and_without_knowledge(
        "--no-freeze-vectors --embedding-size 200 --hidden-size 128 --max-length 40 "
        "--metric micro-f1 --balance 0.3 --batch-size 128 --learning-rate 1.5e-3 "
        "--max-steps 1650 --eval-every 330"
    ),
    "goemotions": {
        variant: f"{FINE_TUNING} --encoder {MINILM} --metric-learning {variant} "
        "--max-steps 440 --eval-every 220"
        for variant in get_args(MetricLearning)
    },
    "cped": {
        "ket": f"{KET} --vectors google-bert/bert-base-chinese --tokenizer characters "
        "--embedding-size 300 --metric weighted-f1 --balance 0.4",
        "hyperbolic": "--arch hyperbolic --encoder google-bert/bert-base-chinese --tuned-layers 3 "
        "--batch-size 64 --metric weighted-f1 --max-steps 300 --eval-every 100",
    },
    "meld-pretrained": {
        "roberta": "--encoder FacebookAI/roberta-base --context bif-agru --tuned-layers 12 "
        "--hidden-size 256 --metric weighted-f1 --balance 0.3 --batch-size 64 "
        "--learning-rate 8e-4 --max-steps 600 --eval-every 100"
    },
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
    study: Study, /, vectors: str | None = None, seeds: int = 3, out: Path = Path("runs")
) -> None:
    given = ["--vectors", vectors] if vectors else []
    rows = []
    for name, flags in VARIANTS[study].items():
        runs = [
            figures(study, [*flags.split(), *given], seed, out / f"{study}-{name}-{seed}")
            for seed in range(seeds)
        ]
        rows.append([name, *(summary([run[column] for run in runs]) for column in runs[0])])
    print_table([["", *runs[0]], *rows])


def figures(study: str, flags: list[str], seed: int, folder: Path) -> dict[str, float]:
    """The dev score that chose the checkpoint, and every test score."""
    corpus, result = study.partition("-")[0], folder / "figures.json"
    if not result.exists():
        run = ["--data", corpus, "--patience", "2", "--seed", str(seed)]
        train("train-classifier", [*flags, *run], folder)
        model = Classifier.load(folder)
        _, *held_out = split_dialogues(dialogues_of(load_utterances(corpus)))
        dev, test = (LabelledDialogues(model, part) for part in held_out)
        metric = model.settings.metric
        found = {f"dev {metric}": dev.score().figures[metric]} | test.score().figures
        if study == "goemotions":
            found |= Space.of(dev, families_of(model.emotions, None)).mean_cosines()
        write_json(result, found)
    return json.loads(result.read_bytes())


def summary(shares: list[float]) -> str:
    return f"{100 * mean(shares):.1f}" + (f" ± {100 * stdev(shares):.1f}" if shares[1:] else "")


if __name__ == "__main__":
    tyro.cli(main)
