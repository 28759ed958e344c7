"""Working through a long input in constant memory, once all of it has been checked."""

import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryFile
from typing import TextIO, TypeVar

from runtime.console import console

Item = TypeVar("Item")


@contextmanager
def in_parts(items: Iterable[Item], size: int, output: TextIO) -> Iterator[Iterable[list[Item]]]:
    """The items in lists of up to `size`, with a progress bar if `output` is a file.

    They wait on disk, so that a bad last line is refused before the work and not after it.
    """
    items, count = iter(items), 0
    with TemporaryFile() as file:  # it has no name, so only we can have written what we unpickle
        while part := list(islice(items, size)):
            pickle.dump(part, file)
            count += 1
        file.seek(0)
        parts: Iterable[list[Item]] = (pickle.load(file) for _ in range(count))
        if count > 1 and console.is_terminal and output is not sys.stdout:
            from rich.progress import track

            parts = track(parts, "", total=count, console=console, transient=True)
        yield parts
