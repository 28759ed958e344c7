"""Reading text in whatever encoding it was saved, and writing files whole or not at all."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from corpora.errors import InputError

STANDARD_STREAM = "-"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5")
_NOT_DATA = {
    ("<!doctype html", "<html"): "this is a web page, not data; download the raw file",
    ("version https://git-lfs",): "this is a Git LFS pointer, not data; run `git lfs pull`",
}


def read_text(source: str | Path) -> str:
    """A file's text, or standard input's, with every line ending in a plain newline."""
    data = sys.stdin.buffer.read() if source == STANDARD_STREAM else Path(source).read_bytes()
    guess = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    if guess["encoding"] is None:
        raise InputError("this is not a text file, or is damaged; save it as UTF-8 CSV or text")
    text = data.decode(guess["encoding"], errors="replace").removeprefix("\ufeff")
    if not text.strip():
        raise InputError("the file is empty")
    for openings, cause in _NOT_DATA.items():
        if text[:200].lstrip().lower().startswith(openings):
            raise InputError(cause)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank. Unlike in `str.splitlines`, U+0085 and U+2028 end no line."""
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` if the block ends well."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(target: str | Path, *, inputs: Iterable[str] = ()) -> Iterator[TextIO]:
    """A stream to standard output, or to a file that is not among the command's `inputs`."""
    path = Path(target)
    if target == STANDARD_STREAM:
        yield sys.stdout
    elif path.exists() and not path.is_file():  # a pipe or device must not be replaced
        with path.open("w", encoding="utf-8") as stream:
            yield stream
    elif path.exists() and any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise InputError(f"{target} is also an input; give --out another name")
    else:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield stream


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_json(path: Path, value: object, *, indent: int | None = 2) -> None:
    write_bytes(path, (json.dumps(value, ensure_ascii=False, indent=indent) + "\n").encode())
