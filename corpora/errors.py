"""The one error that users are shown without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A mistake in what the user gave us. The message is one line, and names the cure."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name, in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
