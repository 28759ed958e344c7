"""Rows from TAB-, comma- or semicolon-separated text, with or without a header."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from corpora.errors import InputError
from corpora.files import numbered_lines
from corpora.rows import Row, column_named

Line = tuple[int, list[str]]
Layout = Callable[[list[list[str]]], Sequence[str]]
"""Names the columns of a table that has no header, from its cells."""

TAB = "\t"
SEPARATORS = (TAB, ",", ";")

_HEADER_WITHIN = 10  # lines, which leaves room for a title above it
_FORMULA = re.compile(r"'*[=+\-@]")


def table_rows(text: str, layout: Layout, *, separators: Sequence[str]) -> Iterator[Row]:
    """A header settles the separator. Without one, only `separators` are considered."""
    lines = numbered_lines(text)
    columns: Sequence[str | None]
    if header := _find_header(lines[:_HEADER_WITHIN]):
        number, separator, columns = header
        body = "\n" * number + "".join(text.split("\n", number)[number:])
        table = _split(body, separator)
    else:
        table = _split_headless(text, lines, separators)
        columns = layout([cells for _, cells in table])
    for number, cells in table:
        if any(map(str.strip, cells[len(columns) :])):
            raise InputError(
                f"line {number} has {len(cells)} columns where {len(columns)} were expected; "
                "put double quotes around a text that holds the separator"
            )
        named = zip(columns, cells + [""] * len(columns), strict=False)
        yield Row(number, {column: _unguarded(cell) for column, cell in named if column})


def guarded(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _find_header(lines: list[tuple[int, str]]) -> tuple[int, str, list[str | None]] | None:
    for position, (number, line) in enumerate(lines):
        separator = max(SEPARATORS, key=line.count)
        columns = [column_named(cell) for cell in line.split(separator)]
        known = [column for column in columns if column]
        # A lone 回复 or 内容 further down is more likely someone's text than a heading.
        if len(known) > 1 or (known and (line.isascii() or (position, len(columns)) == (0, 1))):
            if len(set(known)) < len(known):
                raise InputError(f"line {number}: two columns mean the same in {line!r}; keep one")
            return number, separator, columns
    return None


def _split_headless(
    text: str, lines: list[tuple[int, str]], separators: Sequence[str]
) -> list[Line]:
    for separator in separators:
        if 2 * sum(separator in line for _, line in lines) >= len(lines):
            return _split(text, separator)
    return [(number, [line]) for number, line in lines]


def _split(text: str, separator: str) -> list[Line]:
    if separator != TAB:
        return _parse(text, separator, quoted=True)
    # Spreadsheets quote their cells; chat corpora leave quotation marks bare.
    with suppress(InputError):
        table = _parse(text, TAB, quoted=True)
        if not any(TAB in cell for _, cells in table for cell in cells):
            return table
    return _parse(text, TAB, quoted=False)


def _parse(text: str, separator: str, *, quoted: bool) -> list[Line]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    table, number = [], 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                table.append((number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; check its quotation marks") from None
    return table
