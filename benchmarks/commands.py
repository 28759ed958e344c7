"""Running emoreply's commands as a user would."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from emoreply.cli import main
from emoreply.pipelines.runs import RECORD


def emoreply(*arguments: str | Path) -> None:
    """What it prints goes to standard error, and leaves standard output to the benchmark."""
    with redirect_stdout(sys.stderr):
        if status := main(list(map(str, arguments))):
            sys.exit(status)


def train(command: str, flags: Sequence[str], folder: Path) -> None:
    """Start a run, or finish the one in `folder`."""
    emoreply(command, *(["--resume"] if (folder / RECORD).exists() else flags), "--out", folder)
