"""The one way in for users' files: whatever the format, numbered rows of named cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from corpora.delimited import SEPARATORS, TAB, delimited_lines
from corpora.errors import InputError
from corpora.json_rows import is_json, json_rows
from corpora.rows import Row, column_named
from corpora.tables import Layout, named_rows
from corpora.text import Text
from corpora.unpacking import is_workbook, unpacked
from corpora.workbooks import workbook_lines

_SEPARATORS = {"tab": TAB, "comma": ",", "semicolon": ";", "none": ""}


@dataclass(frozen=True, kw_only=True)
class FileHints:
    """Only for a table that does not explain itself."""

    columns: str | None = None
    """What each column holds, such as post,reply,emotion. Write - for one to pass over."""
    separator: Literal["tab", "comma", "semicolon", "none"] | None = None
    """What divides the columns. With `none`, each line is one text."""
    sheet: str | None = None
    """The sheet to read, in a workbook that has several."""

    def __post_init__(self) -> None:
        if unknown := [name for name in self.names if name != "-" and not column_named(name)]:
            raise InputError(
                f"--columns has {unknown[0]!r}; choose from post, reply, emotion, post_emotion, "
                "text, dialogue, split and -"
            )

    @property
    def names(self) -> list[str]:
        return [name.strip() for name in self.columns.split(",")] if self.columns else []


NO_HINTS = FileHints()


def read_rows(
    source: str | Path, layout: Layout, hints: FileHints, separators: Sequence[str] = SEPARATORS
) -> Iterator[Row]:
    """In constant memory. A table without a header is divided only at one of `separators`."""
    with unpacked(source) as data:
        if is_workbook(data):
            yield from named_rows(workbook_lines(data, hints.sheet), layout, hints.names)
        elif is_json(text := Text(data)) and not (hints.separator or hints.columns):
            yield from json_rows(text)
        else:
            given = _SEPARATORS.get(hints.separator or "")
            lines = delimited_lines(
                text, SEPARATORS if hints.names[1:] else separators, given=given
            )
            yield from named_rows(lines, layout, hints.names)
