"""The one error that users are shown without a traceback, and the account of skipped rows."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

log = logging.getLogger("emoreply")


class InputError(Exception):
    """A mistake in what the user gave us. The message is one line, and names the cure."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name, in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def missing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the imports that an optional part needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f'{purpose} needs {error.name}; in emoreply\'s folder, run: pip install ".[{extra}]"'
        ) from None


def counted(reason: str, lines: Sequence[int | None]) -> str:
    """How many rows there are of some kind, and where the first are."""
    first = ", ".join(str(line) for line in lines[:3] if line)
    return f"{len(lines):,} {reason}" + (f" (first at line {first})" if first else "")


def report_skipped(reason: str, lines: Sequence[int | None]) -> None:
    if lines:
        log.warning("Skipped %s.", counted(reason, lines))
