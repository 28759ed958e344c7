"""Copy a trained model into the package, with its weights in float16 to halve their size.

python -m benchmarks.bundle judge runs/judge
"""

import shutil
from pathlib import Path
from typing import Literal

import tyro

from classify.classifier import Classifier
from emoreply import bundled
from gen.generator import Generator
from runtime.folder import save_weights


def main(role: Literal["generator", "judge"], run: Path, /) -> None:
    model = Generator.load(run) if role == "generator" else Classifier.load(run)
    folder = bundled.GENERATOR if role == "generator" else bundled.JUDGE
    shutil.rmtree(folder, ignore_errors=True)
    model.save_description(folder)
    save_weights(model.network.half().state_dict(), folder)
    print(f"{folder}: {sum(file.stat().st_size for file in folder.iterdir()) / 1e6:.1f} MB")


if __name__ == "__main__":
    tyro.cli(main)
