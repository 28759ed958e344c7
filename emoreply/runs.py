"""A training run's folder, and the record of how the run was started."""

import json
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, Self

from corpora.errors import InputError
from corpora.files import write_json
from runtime.settings import ModelSettings, TrainingSettings, flag

RECORD = "run.json"

_FREE_ON_RESUMING = ("max_steps", "patience", "device", "precision")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What `train` and `train-classifier` have in common."""

    _sources: ClassVar[tuple[str, ...]] = ("data",)

    data: tuple[str, ...] = ()
    """Files, or names that `emoreply data` lists."""
    out: Path | None = None
    """The folder for the model and its checkpoint. By default, a new one under runs/."""
    resume: bool = False
    """Go on with the run in --out, with its data and settings."""
    model: ModelSettings
    training: TrainingSettings

    def recorded(self) -> Self:
        """The options that the run in `out` was started with."""
        if self.out is None or not (self.out / RECORD).is_file():
            raise InputError(f"--resume needs --out to name a run's folder, with its {RECORD}")
        try:
            record = json.loads((self.out / RECORD).read_bytes())
            sources: dict[str, Any] = {
                name: tuple(value) if isinstance(value, list) else value
                for name, value in record.items()
                if name in self._sources
            }
            return type(self)(
                **sources,
                model=type(self.model)(**record["model"]),
                training=TrainingSettings(**record["training"]),
            )
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self.out / RECORD} is not from a run of this command") from None

    def check(self) -> None:
        """Refuse at once what would overwrite a run or change one half way."""
        if self.resume:
            from runtime.trainer import CHECKPOINT  # imports torch

            before = self.recorded()
            if self.out and not (self.out / CHECKPOINT).is_file():
                raise InputError(f"{self.out} has no {CHECKPOINT} to resume; name another --out")
            refuse_changes(before.model, self.model, "a resumed run")
            refuse_changes(before.training, self.training, "a resumed run", _FREE_ON_RESUMING)
        elif self.out and self.out.exists() and any(self.out.iterdir()):
            raise InputError(f"{self.out} is not empty; add --resume, or name another --out")

    def begin(self) -> Path:
        """Make the run's folder, and record these options in it."""
        folder = self.out or _new_folder()
        sources = {name: _from_anywhere(getattr(self, name)) for name in self._sources}
        settings = {"model": asdict(self.model), "training": asdict(self.training)}
        write_json(folder / RECORD, sources | settings)
        return folder


def refuse_changes(before: Any, after: Any, what: str, free: tuple[str, ...] = ()) -> None:
    for field in fields(before):
        value = getattr(before, field.name)
        if field.name not in free and getattr(after, field.name) != value:
            raise InputError(f"{flag(field.name)} is {value} in {what}, and cannot change")


def _from_anywhere(source: Any) -> Any:
    """A source, or several, with each file by its full path."""
    if isinstance(source, tuple):
        return list(map(_from_anywhere, source))
    return str(Path(source).resolve()) if source and Path(source).is_file() else source


def _new_folder() -> Path:
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        folder = Path("runs", stamp if number == 1 else f"{stamp}-{number}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder
