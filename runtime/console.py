"""Progress goes to standard error, as plain text."""

import re

from rich.console import Console

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that a terminal does not obey them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda c: repr(c[0])[1:-1], text)


def say(message: str) -> None:
    console.print(printable(message))
