"""The trained models that ship with the package."""

from pathlib import Path

NAME = "bundled"
GENERATOR = Path(__file__).with_name("generator")
JUDGE = Path(__file__).with_name("judge")
FLUENCY = Path(__file__).with_name("fluency")
MOOD = Path(__file__).with_name("mood")
GUARD = Path(__file__).with_name("guard")
MATCHER = Path(__file__).with_name("matcher")


def resolve(model: str | Path | None, bundled: Path) -> Path:
    return bundled if model is None or model == NAME else Path(model)


def generator(model: str | Path | None) -> Path:
    return resolve(model, GENERATOR)
