"""The trained models that ship with the package."""

from pathlib import Path

NAME = "bundled"
GENERATOR = Path(__file__).with_name("generator")
LARGE = Path(__file__).with_name("large")
JUDGE = Path(__file__).with_name("judge")
FLUENCY = Path(__file__).with_name("fluency")
MOOD = Path(__file__).with_name("mood")
GUARD = Path(__file__).with_name("guard")
MATCHER = Path(__file__).with_name("matcher")


def resolve(model: str | Path | None, bundled: Path) -> Path:
    return bundled if model is None or model == NAME else Path(model)


def generator(model: str | Path | None) -> Path:
    """A user's own folder of that name comes before ours."""
    if model == LARGE.name and not Path(LARGE.name, "model.json").exists():
        return LARGE
    return resolve(model, GENERATOR)
