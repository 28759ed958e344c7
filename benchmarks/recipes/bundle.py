"""Copy a trained model into the package, in float16, or for `large` in int8.

python -m benchmarks.recipes.bundle judge runs/judge
"""

import shutil
from pathlib import Path
from typing import Any, Literal

import tyro

from classify.classifier import Classifier
from emoreply import bundled
from gen.evaluation.matcher import Matcher
from gen.generator import Generator
from gen.settings import RERANKER_FOLDER
from runtime.folder import StoredModel, save_weights
from runtime.weights import quantised

ROLES: dict[str, tuple[type[StoredModel[Any, Any]], Path]] = {
    "generator": (Generator, bundled.GENERATOR),
    "large": (Generator, bundled.LARGE),
    "judge": (Classifier, bundled.JUDGE),
    "mood": (Classifier, bundled.MOOD),
    "guard": (Classifier, bundled.GUARD),
    "fluency": (Classifier, bundled.FLUENCY),
    "matcher": (Matcher, bundled.MATCHER),
}


def main(
    role: Literal["generator", "large", "judge", "mood", "guard", "fluency", "matcher"],
    run: Path,
    /,
) -> None:
    kind, folder = ROLES[role]
    model = kind.load(run)
    shutil.rmtree(folder, ignore_errors=True)
    _save(model, folder, int8=role == "large")
    if isinstance(model, Generator) and model.reranker:
        _save(model.reranker, folder / RERANKER_FOLDER, int8=role == "large")
    print(f"{folder}: {sum(file.stat().st_size for file in folder.rglob('*.*')) / 1e6:.1f} MB")


def _save(model: StoredModel[Any, Any], folder: Path, *, int8: bool) -> None:
    model.save_description(folder)
    network = model.network
    save_weights(quantised(network.state_dict()) if int8 else network.half().state_dict(), folder)


if __name__ == "__main__":
    tyro.cli(main)
