"""What a run shows while it trains: a progress bar, dev scores and TensorBoard."""

import time
from pathlib import Path
from typing import Self

from rich import progress
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard import summary

from corpora.files import short_of_room
from runtime.console import console, say
from runtime.training import distributed

TENSORBOARD = "tensorboard"


class Board:
    """TensorBoard's log. Its own writer works in a thread, which a full disk ends unnoticed."""

    def __init__(self, folder: Path, step: int) -> None:
        self._path = folder / f"events.out.tfevents.{time.time_ns()}"
        self.add(Event(file_version="brain.Event:2"))
        # This hides what a killed run logged after its last checkpoint.
        self.add(Event(step=step + 1, session_log=SessionLog(status=SessionLog.START)))

    def add(self, event: Event) -> None:
        if distributed.is_main():
            event.wall_time = time.time()
            with short_of_room(self._path):
                self._path.parent.mkdir(exist_ok=True)
                with self._path.open("ab") as stream:
                    RecordWriter(stream).write(event.SerializeToString())


class Monitor:
    def __init__(self, folder: Path, step: int, last_step: int) -> None:
        self._board = Board(folder / TENSORBOARD, step)
        self._bar = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TextColumn("{task.description}"),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            "left",
            console=console,
            auto_refresh=False,
            transient=True,
            disable=not console.is_terminal,
        )
        self._task = self._bar.add_task("", total=last_step, completed=step)
        self._folder, self._last_step = folder, last_step

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def trained(self, step: int, loss: float) -> None:
        self._board.add(Event(step=step, summary=summary.scalar("train/loss", loss)))
        self._bar.update(self._task, completed=step, description=f"loss {loss:.3f}", refresh=True)

    def validated(self, step: int, figures: dict[str, float], samples: list[str]) -> None:
        for name, value in figures.items():
            self._board.add(Event(step=step, summary=summary.scalar(f"dev/{name}", value)))
        if samples:  # indented, so that TensorBoard does not read them as Markdown
            text = "\n".join(f"    {line}" for line in samples)
            self._board.add(Event(step=step, summary=summary.text("dev/samples", text)))
        scores = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
        say(f"step {step:,} of {self._last_step:,}: dev {scores}")

    def interrupted(self, step: int) -> None:
        say(f"Saved step {step:,}. Go on with --resume --out {self._folder}")

    def finished(self, step: int, kept_step: int) -> None:
        why = "" if step >= self._last_step else ", as the dev score no longer improves"
        say(f"Stopped at step {step:,}{why}. The model is that of step {kept_step:,}.")
