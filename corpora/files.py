"""Writing files whole or not at all."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from corpora.errors import InputError

STANDARD_STREAM = "-"
SCRATCH = ".*.part"
"""What a killed process can leave beside the file that it was writing."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place and permissions of `path` if the block ends well."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(SCRATCH.replace("*", f"{path.name}.{os.getpid()}"))
    try:
        with short_of_room(path):
            scratch.touch()
            if path.exists():
                scratch.chmod(path.stat().st_mode | 0o200)
            yield scratch
            with scratch.open("r+b") as stream:
                os.fsync(stream)  # or a power cut could leave the new name on an empty file
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def short_of_room(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError(f"the disk has no room for {path}; what was saved before stands") from None


@contextmanager
def writing(target: str | Path) -> Iterator[TextIO]:
    """A stream to standard output, or to a file."""
    path = Path(target)
    if target == STANDARD_STREAM:
        yield sys.stdout
    elif path.suffix.lower() in (".xls", ".xlsx"):
        raise InputError(f"{target} would not be a workbook; `generate` writes .csv for Excel")
    elif path.exists() and not path.is_file():  # a pipe or device must not be replaced
        with path.open("w", encoding="utf-8") as stream:
            yield stream
    else:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield stream


def is_same_file(source: str | Path, path: Path) -> bool:
    """Whether the input `source` is that file."""
    try:
        if source == STANDARD_STREAM:
            return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        return path.samefile(source)
    except (OSError, ValueError):  # a corpus's name, or an input that is no file
        return False


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_json(path: Path, value: object, *, indent: int | None = 2) -> None:
    write_bytes(path, (json.dumps(value, ensure_ascii=False, indent=indent) + "\n").encode())
