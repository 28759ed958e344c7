"""From a table's cells to named rows, by its header or else by what its columns hold."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, takewhile

from corpora.errors import InputError, report_skipped
from corpora.rows import FENCE, Line, Row, column_named

Layout = Callable[[list[list[str]]], Sequence[str]]
"""Names the columns of a table that has no header, from its first rows."""

HEADER_WITHIN = 10
"""Rows, which leaves room for a title."""
SAMPLE = 1000
"""Rows from which a table's form is found."""

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def header_in(lines: Iterable[Line]) -> Line | None:
    for position, (number, cells) in enumerate(islice(lines, HEADER_WITHIN)):
        known = [cell for cell in cells if column_named(cell)]
        # A lone 回复 or 内容 is more likely someone's text than a heading, unless it comes first.
        alone = (position, len(cells)) == (0, 1)
        if len(known) > 1 or (known and ("".join(cells).isascii() or alone)):
            return number, cells
    return None


def named_rows(lines: Iterable[Line], layout: Layout, given: Sequence[str]) -> Iterator[Row]:
    """`given` names the columns in place of any header; `-` is one to pass over."""
    lines = (line for line in lines if any(map(str.strip, line[1])))
    sample = list(islice(lines, SAMPLE))
    table = [_trimmed(cells) for _, cells in sample]
    start, headings = header_in(sample) or (_end_of_title(sample), [])
    columns: Sequence[str | None] = [column_named(name) for name in given or headings]
    width = max(map(len, table), default=0)
    columns = columns or layout([cells[:width] for number, cells in sample if number > start])
    if twice := {name for name in columns if name and columns.count(name) > 1}:
        raise InputError(
            f"two columns mean {min(twice)!r}; name each with --columns, with - for one to leave"
        )
    titles = [number for number, _ in sample if number <= start - bool(headings)]
    report_skipped("above the table", titles)
    repeats = []
    for number, cells in chain(sample, lines):
        if number <= start or (len(cells) == 1 and FENCE.match(cells[0])):
            continue
        if cells == headings and len(cells) > 1:
            repeats.append(number)
        elif len(cells) > len(columns) and any(map(str.strip, cells[len(columns) :])):
            raise InputError(
                f"line {number} has {len(cells)} columns where {len(columns)} were expected; "
                "put double quotes around a text that holds the separator, or give --separator"
            )
        else:
            named = zip(columns, cells + [""] * len(columns), strict=False)
            yield Row(number, {column: _unguarded(cell) for column, cell in named if column})
    report_skipped("repeating the header", repeats)


def _trimmed(cells: list[str]) -> list[str]:
    return list(dropwhile(lambda cell: not cell.strip(), reversed(cells)))[::-1]


def _end_of_title(sample: list[Line]) -> int:
    """The last of the opening rows of one cell. Above two columns, such a row may lack a label."""
    widths = [len(_trimmed(cells)) for _, cells in sample]
    count = len(list(takewhile(lambda width: width == 1, widths)))
    return sample[count - 1][0] if 0 < count <= HEADER_WITHIN and max(widths) > 2 else 0


def guarded(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
