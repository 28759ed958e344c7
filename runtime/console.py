"""Progress goes to standard error, as plain text. Under torchrun, only the main process's does."""

import os

from rich.console import Console

from corpora.formats.writers import printable

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
console.quiet = "TORCHELASTIC_RUN_ID" in os.environ and os.environ.get("RANK") != "0"


def say(message: str) -> None:
    console.print(printable(message))
