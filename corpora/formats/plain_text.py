"""A file's text, in whatever encoding it was saved, as numbered lines."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

import chardet

from corpora.errors import InputError
from corpora.formats.unpacking import unpacked

LONGEST_LINE = 1_000_000
"""Characters in a line, or in one record of a JSON array."""

_SAMPLE = 2**20  # bytes
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5")
_NOT_DATA = {
    ("<!doctype html", "<html"): "this is a web page, not data; download the raw file",
    ("version https://git-lfs",): "this is a Git LFS pointer, not data; run `git lfs pull`",
    ("<?xml",): "this is XML; save it as CSV, xlsx or JSON Lines",
}


class Text:
    """Each reading starts from the top. Every line ends in a plain newline, if in any."""

    def __init__(self, data: IO[bytes]) -> None:
        guess = chardet.detect(
            data.read(_SAMPLE + 1),
            max_bytes=_SAMPLE,
            include_encodings=_ENCODINGS,
            no_match_encoding=None,
        )
        if guess["encoding"] is None:
            raise InputError("this is not a text file, or is damaged; save it as UTF-8 CSV or xlsx")
        self._stream = io.TextIOWrapper(data, guess["encoding"].replace("ascii", "utf-8"))
        self.opening = next(filter(str.strip, self.pieces()), "").lstrip()
        if not self.opening:
            raise InputError("the file is empty")
        for openings, cause in _NOT_DATA.items():
            if self.opening[:200].lower().startswith(openings):
                raise InputError(cause)

    def pieces(self) -> Iterator[str]:
        """The whole text, a part at a time."""
        self._stream.seek(0)
        try:
            for number, piece in enumerate(iter(partial(self._stream.read, LONGEST_LINE), "")):
                yield piece if number else piece.removeprefix("\ufeff")
        except UnicodeError:
            raise InputError(self._undecodable()) from None

    def lines(self) -> Iterator[str]:
        """Unlike in `str.splitlines`, U+0085 and U+2028 end no line."""
        rest, count = "", 0
        for piece in self.pieces():
            *lines, rest = (rest + piece).split("\n")
            if len(lines[0] if lines else rest) > LONGEST_LINE:
                raise InputError(
                    f"line {count + 1} is over {LONGEST_LINE:,} characters; give each record a line"
                )
            count += len(lines)
            yield from (line.removeprefix("\ufeff") + "\n" for line in lines)  # as `cat` leaves it
        if rest:
            yield rest.removeprefix("\ufeff")

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """Those that are not blank, with their numbers and without their ends."""
        numbered = enumerate(self.lines(), 1)
        return ((number, line.removesuffix("\n")) for number, line in numbered if line.strip())

    def _undecodable(self) -> str:
        self._stream.seek(0)
        self._stream.reconfigure(errors="replace")
        number = next((n for n, line in self.filled_lines() if "\ufffd" in line), 1)
        self._stream.seek(0)
        self._stream.reconfigure(errors="strict")
        encoding = self._stream.encoding
        return f"line {number} is damaged, cut short, or not {encoding}; save it again as UTF-8"


def read_text(source: str | Path) -> str:
    with unpacked(source) as data:
        return "".join(Text(data).pieces())
