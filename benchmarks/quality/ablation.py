"""The ablation table of docs/results.md: every system gets the same pairs, steps and batches.

    python -m benchmarks.quality.ablation

Started again, it goes on from where it stopped.
"""

from pathlib import Path

import tyro

from benchmarks.commands import train
from benchmarks.quality.replies import answers, print_scores

SYSTEMS = {
    "plain Seq2Seq": "--preset babbling --emotion-size 0 --hops 0 --no-learn-to-start",
    "+ emotion embedding": "--preset babbling --hops 0 --no-learn-to-start",
    "+ hops": "--preset babbling --no-learn-to-start",
    "+ Learning to Start: babbling": "--preset babbling",
    "babbling, full softmax": "--preset babbling --samples 0",
    "ecm": "--preset ecm",
    "default": "--preset default",
}


def main(data: str = "starter", steps: int = 1500, out: Path = Path("runs/ablation")) -> None:
    budget = ["--data", data, "--max-steps", str(steps), "--eval-every", str(steps)]
    models = {name: str(out / str(number)) for number, name in enumerate(SYSTEMS)}
    for name, flags in SYSTEMS.items():
        train("train", [*flags.split(), *budget, "--learning-rate", "2e-3"], Path(models[name]))
    models |= {"fixed": "fixed", "retrieval": f"retrieval:{data}"}
    print_scores({name: answers(model, "dev") for name, model in models.items()}, "dev")


if __name__ == "__main__":
    tyro.cli(main)
