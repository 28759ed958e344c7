"""Copy a trained model into the package, with its weights in float16 to halve their size.

python -m benchmarks.recipes.bundle judge runs/judge
"""

import shutil
from pathlib import Path
from typing import Any, Literal

import tyro

from classify.classifier import Classifier
from emoreply import bundled
from gen.decoding.reranker import FOLDER
from gen.evaluation.matcher import Matcher
from gen.generator import Generator
from runtime.folder import StoredModel, save_weights

ROLES: dict[str, tuple[type[StoredModel[Any, Any]], Path]] = {
    "generator": (Generator, bundled.GENERATOR),
    "judge": (Classifier, bundled.JUDGE),
    "mood": (Classifier, bundled.MOOD),
    "guard": (Classifier, bundled.GUARD),
    "fluency": (Classifier, bundled.FLUENCY),
    "matcher": (Matcher, bundled.MATCHER),
}


def main(
    role: Literal["generator", "judge", "mood", "guard", "fluency", "matcher"], run: Path, /
) -> None:
    kind, folder = ROLES[role]
    model = kind.load(run)
    shutil.rmtree(folder, ignore_errors=True)
    save_halved(model, folder)
    if isinstance(model, Generator) and model.reranker:
        save_halved(model.reranker, folder / FOLDER)
    print(f"{folder}: {sum(file.stat().st_size for file in folder.rglob('*.*')) / 1e6:.1f} MB")


def save_halved(model: StoredModel[Any, Any], folder: Path) -> None:
    model.save_description(folder)
    save_weights(model.network.half().state_dict(), folder)


if __name__ == "__main__":
    tyro.cli(main)
