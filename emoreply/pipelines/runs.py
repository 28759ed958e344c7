"""A training run's folder, and the record of how the run was started."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, Self

from corpora.catalogue.entries import CATALOGUE
from corpora.emotions import SYNONYMS
from corpora.errors import InputError
from corpora.files import SCRATCH, write_bytes, write_json
from corpora.formats.hints import NO_HINTS, FileHints
from runtime.settings import ModelSettings, TrainingSettings, check_range, flag

RECORD = "run.json"

_LOCK = ".lock"
_TOO_WIDE = 10_000  # two such GRU layers have over a billion weights
_FREE_ON_RESUMING = ("max_steps", "patience", "device", "precision")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What the training commands have in common.

    Its methods import torch only when they must, so that a mistake is refused at once.
    """

    _sources: ClassVar[tuple[str, ...]]
    """The options that name files, corpora or models."""

    data: tuple[str, ...] = ()
    """Files, or names that `emoreply data` lists."""
    out: Path | None = None
    """The folder for the model and its checkpoint. By default, a new one under runs/."""
    resume: bool = False
    """Go on with the run in --out, with its data and settings."""
    files: FileHints = NO_HINTS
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
            hints = record.get("files", {})
            # A run that records no list took every everyday name for a label of its own.
            kept = tuple(hints.get("keep_labels", SYNONYMS))
            return type(self)(
                **sources,
                files=FileHints(**hints | {"keep_labels": kept}),
                model=type(self.model)(**record["model"]),
                training=TrainingSettings(**record["training"]),
            )
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(f"{self.out / RECORD} is not from a run of this command") from None

    @property
    def continued(self) -> Path | None:
        """The folder whose checkpoint goes on. A run that died before it had one starts again."""
        from runtime.folder import WEIGHTS
        from runtime.training.trainer import CHECKPOINT

        if not (self.resume and self.out):
            return None
        folder = self.trained_in(self.out)
        if (folder / WEIGHTS).exists() and not (folder / CHECKPOINT).exists():
            raise InputError(f"{folder} has no {CHECKPOINT} to resume; name another --out")
        return folder if (folder / CHECKPOINT).exists() else None

    def trained_in(self, out: Path) -> Path:
        """Where the checkpoint and the weights that learn are kept."""
        return out

    def check(self) -> None:
        """Refuse what would overwrite a run, change one half way, or not fit in memory."""
        if not self.resume:
            widths = [field.name for field in fields(self.model) if field.name.endswith("_size")]
            check_range(self.model, *widths, least=0, below=_TOO_WIDE)
        if self.resume:
            before = self.recorded()
            refuse_changes(before.model, self.model, "a resumed run")
            refuse_changes(before.training, self.training, "a resumed run", _FREE_ON_RESUMING)
            # The data may move, since the checkpoint knows it by a digest.
            fixed = set(self._sources) - {"data", "distil"} if self.continued else set()
            for name in fixed:
                if _from_anywhere(getattr(self, name)) != _from_anywhere(getattr(before, name)):
                    raise InputError(f"{flag(name)} cannot change in a resumed run")
        elif self.out and any(p.name != _LOCK and not p.match(SCRATCH) for p in self.out.glob("*")):
            raise InputError(f"{self.out} is not empty; add --resume, or name another --out")

    def refuse_unused(self, names: Iterable[str], cause: str, defaults: Self) -> None:
        """Refuse any of these options or model settings that was given."""
        given, usual = (vars(each) | vars(each.model) for each in (self, defaults))
        for name in names:
            if given[name] != usual[name]:
                raise InputError(f"{cause} leaves {flag(name)} nothing to do")

    @contextmanager
    def running(self) -> Iterator[Path]:
        """The run's folder, which no other run can use until the block ends."""
        from runtime.training import distributed

        with distributed.process_group(), ExitStack() as held:
            yield distributed.from_main(lambda: self._claim(held))

    def _claim(self, held: ExitStack) -> Path:
        from filelock import FileLock, Timeout

        folder = self.out or _new_folder()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(folder / _LOCK, timeout=0))
        except Timeout:
            raise InputError(f"another run is using {folder}; name another --out") from None
        self.check()  # one may have come and gone while the data was read
        for leftover in self.trained_in(folder).glob(SCRATCH.replace("*", "*.safetensors.*")):
            leftover.unlink()
        sources = {name: _from_anywhere(getattr(self, name)) for name in self._sources}
        settings = {name: asdict(getattr(self, name)) for name in ("files", "model", "training")}
        if self.resume:
            held.enter_context(_undone_if_refused(folder / RECORD))
        write_json(folder / RECORD, sources | settings)
        return folder


@contextmanager
def _undone_if_refused(record: Path) -> Iterator[None]:
    """So that resuming once with the wrong data does no harm to the next try."""
    before = record.read_bytes()
    try:
        yield
    except InputError:
        with suppress(InputError):  # the disk may be full
            write_bytes(record, before)
        raise


def refuse_changes(before: Any, after: Any, what: str, free: tuple[str, ...] = ()) -> None:
    for field in fields(before):
        value = getattr(before, field.name)
        if field.name not in free and getattr(after, field.name) != value:
            raise InputError(f"{flag(field.name)} is {value} in {what}, and cannot change")


def _from_anywhere(source: Any) -> Any:
    """A source, or several, with each file by its full path."""
    if isinstance(source, tuple):
        return list(map(_from_anywhere, source))
    is_file = source and Path(source).exists() and source not in CATALOGUE
    return str(Path(source).resolve()) if is_file else source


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
