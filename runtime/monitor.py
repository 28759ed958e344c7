"""What a run shows while it trains: a progress bar, dev scores and TensorBoard."""

from pathlib import Path
from typing import Self

from rich import progress
from torch.utils.tensorboard import SummaryWriter

from runtime.console import console, say

TENSORBOARD = "tensorboard"


class Monitor:
    def __init__(self, folder: Path, step: int, last_step: int) -> None:
        # Purging hides what a killed run logged after its last checkpoint.
        self._board = SummaryWriter(folder / TENSORBOARD, purge_step=step + 1)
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
        self._last_step = last_step

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()
        self._board.close()

    def trained(self, step: int, loss: float) -> None:
        self._board.add_scalar("train/loss", loss, step)
        self._bar.update(self._task, completed=step, description=f"loss {loss:.3f}", refresh=True)

    def reviewed(self, step: int, figures: dict[str, float], samples: list[str]) -> None:
        for name, value in figures.items():
            self._board.add_scalar(f"dev/{name}", value, step)
        if samples:  # indented, so that TensorBoard does not read them as Markdown
            self._board.add_text("dev/samples", "\n".join(f"    {line}" for line in samples), step)
        self._board.flush()
        scores = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
        say(f"step {step:,} of {self._last_step:,}: dev {scores}")

    def finished(self, step: int, kept_step: int) -> None:
        why = "" if step >= self._last_step else ", as the dev score no longer improves"
        say(f"Stopped at step {step:,}{why}. The model is that of step {kept_step:,}.")
