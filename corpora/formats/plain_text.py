"""A file's text, in whatever encoding it was saved, as numbered lines."""

import codecs
import io
import re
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

_CODECS = {"ascii": "utf-8", "big5": "cp950"}  # chardet's names, and what Windows saves
_BIG5_EURO = "€".encode("cp950")  # which chardet's Big5 lacks
_ALSO_GBK = re.compile(rb"(?:[\xc4-\xdf][\xa1-\xbf]|\s){1,20}")  # 谢谢 in GBK is лл in UTF-8
_WITH_EURO = "emoreply.euro"


def _windows_euro(error: UnicodeError) -> tuple[str, int]:
    """Windows's GBK has the sign as one byte, which Python's codec lacks."""
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "gb18030":
        raise error
    if error.object[error.start] != 0x80:
        raise error
    return "€", error.start + 1


codecs.register_error(_WITH_EURO, _windows_euro)


def encoding_of(sample: bytes) -> str | None:
    """None if the bytes are no text."""
    name = chardet.detect(
        sample.replace(_BIG5_EURO, b"  "),
        max_bytes=_SAMPLE,
        include_encodings=("ascii", "gb18030") if _ALSO_GBK.fullmatch(sample) else _ENCODINGS,
        no_match_encoding="gb18030",
    )["encoding"]
    return name and _CODECS.get(name.lower(), name)


def decoded(line: bytes) -> str:
    """One line of a stream that cannot wait for more."""
    try:
        return line.decode(encoding_of(line) or "utf-8", _WITH_EURO)
    except UnicodeError:
        raise InputError("that line is damaged, or cut short; send it again as UTF-8") from None


class Text:
    """Each reading starts from the top. Every line ends in a plain newline, if in any."""

    def __init__(self, data: IO[bytes]) -> None:
        self._data = data
        encoding = encoding_of(data.read(_SAMPLE + 1))
        if encoding is None:
            raise InputError("this is not a text file, or is damaged; save it as UTF-8 CSV or xlsx")
        self._stream = io.TextIOWrapper(data, encoding, errors=_WITH_EURO)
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
        """Where a file has been joined from two, the line to name is the first of the fewer."""
        damaged = {name: self._damaged_lines(name) for name in ("utf-8", self._stream.encoding)}
        encoding = min(damaged, key=lambda name: len(damaged[name]))
        number = min(damaged[encoding], default=1)
        return f"line {number} is damaged, cut short, or not {encoding}; save it again as UTF-8"

    def _damaged_lines(self, encoding: str) -> list[int]:
        self._data.seek(0)
        stream = io.TextIOWrapper(self._data, encoding, errors="replace")
        numbers = [number for number, line in enumerate(stream, 1) if "\ufffd" in line]
        stream.detach()
        return numbers


def read_text(source: str | Path) -> str:
    with unpacked(source) as data:
        return "".join(Text(data).pieces())
