"""The one way in for users' files: whatever the format, numbered rows of named cells."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from corpora.errors import InputError
from corpora.formats.delimited import delimited_table
from corpora.formats.documents import is_json, json_items, parquet_items
from corpora.formats.hints import FileHints
from corpora.formats.objects import object_rows
from corpora.formats.plain_text import Text
from corpora.formats.rows import Row
from corpora.formats.tables import Table, named_rows
from corpora.formats.transcripts import line_rows, marked_dialogues
from corpora.formats.unpacking import is_workbook, opens_with, unpacked
from corpora.formats.workbooks import sheet_table

_PARQUET, _OLD_OFFICE = b"PAR1\x15", b"\xd0\xcf\x11\xe0"


def read_rows(source: str | Path, hints: FileHints, notes: list[str]) -> Iterator[Row]:
    """The layout depends on nothing but the file and the hints. `notes` gets an account of it."""
    name = Path(source).name.lower().removesuffix(".gz").removesuffix(".zip")
    if name.endswith((".yml", ".yaml")):
        raise InputError("this is YAML, which we do not read; save it as JSON")
    with unpacked(source) as data:
        yield from _rows(data, hints, notes, is_csv=name.endswith(".csv"))


def _rows(data: IO[bytes], hints: FileHints, notes: list[str], *, is_csv: bool) -> Iterator[Row]:
    if opens_with(data, _OLD_OFFICE):
        raise InputError("this is an old .xls, or has a password; save it as xlsx or CSV")
    if opens_with(data, _PARQUET):
        return object_rows(parquet_items(data), hints, notes)
    if is_workbook(data):
        return named_rows(sheet_table(data, hints.sheet), hints, notes)
    text = Text(data)
    if hints.separator == "none":
        return named_rows(Table(lambda: ((n, [x]) for n, x in text.filled_lines())), hints, notes)
    if is_json(text):
        return object_rows(json_items(text), hints, notes)
    if not hints.separator and (dialogues := marked_dialogues(text, notes)):
        return dialogues
    if table := delimited_table(text, hints, is_csv=is_csv):
        return named_rows(table, hints, notes)
    return line_rows(text, notes)
