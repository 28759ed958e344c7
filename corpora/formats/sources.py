"""The one way in for users' files: whatever the format, numbered rows of named cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from corpora.emotions import SYNONYMS, parse_label, usual_name
from corpora.errors import InputError
from corpora.formats.delimited import SEPARATORS, TAB, delimited_table
from corpora.formats.json_rows import is_json, json_rows
from corpora.formats.layouts import pair_layout
from corpora.formats.plain_text import Text
from corpora.formats.rows import Row, column_named
from corpora.formats.tables import HEADER_WITHIN, Layout, named_rows
from corpora.formats.unpacking import is_workbook, unpacked
from corpora.formats.workbooks import sheet_table

_SEPARATORS = {"tab": TAB, "comma": ",", "semicolon": ";", "none": ""}


@dataclass(frozen=True, kw_only=True)
class FileHints:
    """Only for a table that does not explain itself."""

    columns: str | None = None
    """What each column holds, such as post,reply,emotion. Write - for one to pass over."""
    header: int | None = None
    """With --columns: the line of a header whose names we do not know."""
    separator: Literal["tab", "comma", "semicolon", "none"] | None = None
    """What divides the columns. With `none`, each line is one text."""
    sheet: str | None = None
    """The sheet to read, in a workbook that has several."""
    keep_labels: tuple[str, ...] = ()
    """Labels such as 难过 or joy to keep as they are, and not read as the emotions they mean."""

    def __post_init__(self) -> None:
        if self.header is not None and not (self.columns and 0 < self.header <= HEADER_WITHIN):
            raise InputError(
                f"--header goes with --columns, and is a line from 1 to {HEADER_WITHIN}"
            )
        if unknown := [name for name in self.names if name != "-" and not column_named(name)]:
            raise InputError(
                f"--columns has {unknown[0]!r}; choose from post, reply, emotion, post_emotion, "
                "text, dialogue, split and -"
            )

    @property
    def names(self) -> list[str]:
        return [name.strip() for name in self.columns.split(",")] if self.columns else []

    def keeping(self, labels: Iterable[str]) -> Self:
        """For a file that goes with a model, which keeps the labels that it was trained on."""
        everyday = [label for label in labels if label in SYNONYMS]
        return replace(self, keep_labels=(*self.keep_labels, *everyday))

    def label(self, cell: object) -> str | None:
        """The name for a label in the file, or None if it is missing."""
        name = parse_label(cell)
        if name is None or name in map(parse_label, self.keep_labels):
            return name
        return usual_name(name)


NO_HINTS = FileHints()


def read_rows(
    source: str | Path, layout: Layout, hints: FileHints, separators: Sequence[str] = SEPARATORS
) -> Iterator[Row]:
    """In constant memory. A table without a header is divided only at one of `separators`."""
    with unpacked(source) as data:
        if is_workbook(data):
            yield from named_rows(sheet_table(data, hints.sheet), layout, hints.names, hints.header)
        elif is_json(text := Text(data)) and hints.separator != "none":
            yield from json_rows(text, pairs=layout is pair_layout)
        else:
            given = _SEPARATORS.get(hints.separator or "")
            table = delimited_table(
                text, SEPARATORS if hints.names[1:] else separators, given=given
            )
            yield from named_rows(table, layout, hints.names, hints.header)
