"""From a table's cells to named rows, by its header or else by what its columns hold."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import TypeVar

from corpora.errors import InputError, report_skipped
from corpora.formats.rows import FENCE, Line, Row, column_named

Item = TypeVar("Item")
Table = Callable[[], Iterator[Line]]
"""Each call starts from the top."""
Layout = Callable[[list[list[str]]], Sequence[str]]
"""Names the columns of a table that has no header, from a sample of its rows."""

HEADER_WITHIN = 10
"""Rows, which leaves room for a title."""

_SAMPLE = 1000
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def header_in(lines: Iterable[Line]) -> Line | None:
    for position, (number, cells) in enumerate(islice(lines, HEADER_WITHIN)):
        known = [cell for cell in cells if column_named(cell)]
        # A lone 回复 or 内容 is more likely someone's text than a heading, unless it comes first.
        alone = (position, len(cells)) == (0, 1)
        if len(known) > 1 or (known and ("".join(cells).isascii() or alone)):
            return number, cells
    return None


def spread(items: Iterable[Item]) -> list[Item]:
    """All of a few items, or about `_SAMPLE` from all over many."""
    kept, stride = [], 1
    for place, item in enumerate(items):
        if place % stride == 0:
            kept.append(item)
        if len(kept) > 2 * _SAMPLE:
            kept, stride = kept[::2], 2 * stride
    return kept


def named_rows(
    table: Table, layout: Layout, given: Sequence[str], header: int | None
) -> Iterator[Row]:
    """`given` names the columns in place of the `header`; `-` is one to pass over."""

    def filled() -> Iterator[Line]:
        return (line for line in table() if any(map(str.strip, line[1])))

    top = list(islice(filled(), HEADER_WITHIN + 1))
    found = (header, dict(top).get(header, [])) if header else header_in(top)
    start, headings = found or (_end_of_title(top), [])
    columns: Sequence[str | None] = [column_named(name) for name in given or headings]
    if not columns:
        sample = spread(cells for number, cells in filled() if number > start)
        width = max(map(len, map(_trimmed, sample)), default=0)
        columns = layout([cells[:width] for cells in sample])
    if twice := {name for name in columns if name and columns.count(name) > 1}:
        raise InputError(
            f"two columns mean {min(twice)!r}; name each with --columns, with - for one to leave"
        )
    titles = [number for number, _ in top if number <= start - bool(headings)]
    report_skipped("above the table", titles)
    repeats = []
    for number, cells in filled():
        if number <= start or (len(cells) == 1 and FENCE.match(cells[0])):
            continue
        if cells == headings and len(cells) > 1:
            repeats.append(number)
        elif len(cells) > len(columns) and any(map(str.strip, cells[len(columns) :])):
            raise InputError(
                f"line {number} has {len(cells)} columns where {len(columns)} were expected; "
                "name them all with --columns, or quote a cell that holds the separator"
            )
        else:
            named = zip(columns, cells + [""] * len(columns), strict=False)
            yield Row(number, {column: _unescaped(cell) for column, cell in named if column})
    report_skipped("repeating the header", repeats)


def _trimmed(cells: list[str]) -> list[str]:
    return list(dropwhile(lambda cell: not cell.strip(), reversed(cells)))[::-1]


def _end_of_title(top: list[Line]) -> int:
    """The last of the opening rows of one cell. Above two columns, such a row may lack a label."""
    widths = [len(_trimmed(cells)) for _, cells in top]
    count = len(list(takewhile(lambda width: width == 1, widths)))
    return top[count - 1][0] if 0 < count <= HEADER_WITHIN and max(widths) > 2 else 0


def escape_formula(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
