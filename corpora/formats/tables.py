"""From a table's cells to named rows, by its header or else by what its columns hold."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple, TypeVar

from corpora.emotions import is_missing, is_task_emotion
from corpora.errors import InputError, report_skipped
from corpora.formats.columns import (
    Kind,
    are_figures,
    by_content,
    by_heading,
    described,
    is_own,
    kind_of,
)
from corpora.formats.hints import HEADER_WITHIN, LEFT_OUT, NO_HINTS, TURNS, FileHints
from corpora.formats.rows import FENCE, GUESSED, TEXTS, Line, Row, column_named, meanings, turn_rows

Item = TypeVar("Item")

SAMPLE = 500
"""Rows that decide what a column holds."""

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_HEADING = re.compile(r"[\w .:#/@（）()-]{0,24}")
_LIKE_A_HEADING = re.compile(
    r".*(id|url|time|date|name|标题|时间|日期|链接|昵称|作者|[点赞发论]数)"
)
_COMMA = "_comma_"  # as EmpatheticDialogues writes one


class Table(NamedTuple):
    lines: Callable[[], Iterator[Line]]
    """Each call starts from the top."""
    separator: str = ""
    """If a cell may hold it unquoted."""

    def filled(self) -> Iterator[Line]:
        return (line for line in self.lines() if any(map(str.strip, line[1])))


def header_in(lines: Iterable[Line], hints: FileHints = NO_HINTS) -> Line | None:
    top = list(islice(lines, 2 * HEADER_WITHIN))
    if hints.header is not None:
        return (hints.header, dict(top).get(hints.header, [])) if hints.header else None
    named = set(hints.by_name.values()) - {LEFT_OUT}
    for position, (number, cells) in enumerate(top[:HEADER_WITHIN]):
        known = [cell for cell in cells if column_named(cell)]
        # A lone 回复 or 内容 is more likely someone's text than a heading, unless it comes first.
        listed = len(cells[0]) > 1 and set(meanings(cells[0]).values()) - {GUESSED}
        alone = (position, len(cells)) == (0, 1) and listed
        given = named and named <= {cell.strip().strip('"').lower() for cell in cells}
        if given or alone or len(known) > 1 or (known and "".join(cells).isascii()):
            return number, cells
    wide = list(dropwhile(lambda line: len(_trimmed(line[1])) < 2, top))
    below = [cells for _, cells in wide[1:]]
    tabular = 2 * sum(len(cells) > 1 for cells in below) > len(below)
    return wide[0] if tabular and _unlike(wide[0][1], below) else None


def _unlike(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row of names that we do not know is plainly no row of the data below it."""
    filled = [name for cell in cells if (name := cell.strip().strip('"').lower())]
    if filled == ["0", "1", "2", "3"][: len(filled)]:  # as pandas heads columns without names
        return any(kind_of(column) is Kind.TEXT for column in columns_of(below, len(cells)))
    if any(not _HEADING.fullmatch(c) or are_figures([c]) or is_task_emotion(c) for c in filled):
        return False
    familiar = sum(bool(meanings(cell) or _LIKE_A_HEADING.fullmatch(cell)) for cell in filled)
    over_figures = len(below) > 1 and any(
        not is_missing(cell) and are_figures(column)
        for cell, column in zip(cells, columns_of(below, len(cells)), strict=True)
    )
    over_chinese = "".join(filled).isascii() and not any("".join(r).isascii() for r in below)
    return 2 * familiar > len(filled) or over_figures or over_chinese


def spread(items: Iterable[Item]) -> list[Item]:
    """All of a few items, or about `SAMPLE` from all over many."""
    kept, stride = [], 1
    for place, item in enumerate(items):
        if place % stride == 0:
            kept.append(item)
        if len(kept) > 2 * SAMPLE:
            kept, stride = kept[::2], 2 * stride
    return kept


def columns_of(rows: Sequence[Sequence[str]], width: int) -> list[list[str]]:
    return [[row[place] if place < len(row) else "" for row in rows] for place in range(width)]


def named_rows(table: Table, hints: FileHints, notes: list[str]) -> Iterator[Row]:
    """`notes` gets an account of the reading, unless the table is in our own format."""
    top = list(islice(table.filled(), 2 * HEADER_WITHIN))
    start, headings = header_in(top, hints) or (_end_of_title(top), [])
    body = (cells for number, cells in table.filled() if number > start and cells != headings)
    sample = list(islice(body, SAMPLE)) if headings or hints.in_order else spread(body)
    if not sample:
        return
    names = _names(headings, sample, table.separator, hints)
    if hints.in_order or not (headings and is_own(headings)):
        numbered = [f"column {place}" for place in range(1, len(names) + 1)]
        notes.append(described(headings if len(headings) == len(names) else numbered, names))
    report_skipped("above the table", [n for n, _ in top if n <= start - bool(headings)])

    places = [(name, place) for place, name in enumerate(names) if name]
    roomy = _roomy_column(names, sample) if table.separator else None
    commas = any(_COMMA in cell for cells in sample for cell in cells)
    repeats, width, turns = [], len(names), TURNS in names
    for number, cells in table.filled():
        if number <= start or (len(cells) == 1 and FENCE.match(cells[0])):
            continue
        if cells == headings and len(cells) > 1:
            repeats.append(number)
            continue
        if turns:
            yield from turn_rows(number, _trimmed(cells[names.index(TURNS) :]))
            continue
        if len(cells) != width:
            cells = _fitted((number, cells), width, roomy, table.separator)
        if commas:
            cells = [cell.replace(_COMMA, ",") for cell in cells]
        yield Row(number, {name: _unescaped(cells[place]) for name, place in places})
    report_skipped("repeating the header", repeats)


def _names(
    headings: list[str], sample: list[list[str]], separator: str, hints: FileHints
) -> list[str | None]:
    if names := hints.in_order:
        if twice := {name for name in names if name and names.count(name) > 1}:
            raise InputError(f"--columns has {min(twice)} twice; write - for a column to leave")
        return names
    if not headings:
        if hints.by_name:
            raise InputError("no header has the names in --columns; list the columns in order")
        return by_content(aligned_columns(sample, separator), hints)
    keys = [  # as pandas tells repeated headings apart, but for the meaning
        heading + " " * headings[:place].count(heading) for place, heading in enumerate(headings)
    ]
    found = by_heading(dict(zip(keys, columns_of(sample, len(keys)), strict=True)), hints)
    return list(map(found.get, keys))


def aligned_columns(rows: list[list[str]], separator: str) -> list[list[str]]:
    """Of a table without a header. It is as wide as most rows, so a stray cell is one row's error.

    But where one text stands among ids and labels, all further separators are part of it.
    """
    widest = max(len(_trimmed(row)) for row in rows)
    widths = sorted(min(len(row), widest) for row in rows)
    narrow = widths[len(widths) // 10]
    if separator and 1 < narrow < widest:
        whole = [row for row in rows if len(row) == narrow]
        if (place := _roomy_column(["text"] * narrow, whole)) is not None:
            return columns_of([_fitted((0, r), narrow, place, separator) for r in rows], narrow)
    return columns_of(rows, widths[len(widths) // 2])


def _roomy_column(names: Sequence[str | None], rows: list[list[str]]) -> int | None:
    """The place of the only column of texts, going by the rows that have no cell too many."""
    columns = columns_of([row for row in rows if len(row) <= len(names)] or rows, len(names))
    texts = [place for place, cells in enumerate(columns) if kind_of(cells) is Kind.TEXT]
    return texts[0] if len(texts) == 1 and names[texts[0]] in TEXTS else None


def _fitted(line: Line, width: int, roomy: int | None, separator: str) -> list[str]:
    number, cells = line
    surplus = len(_trimmed(cells)) - width
    if surplus <= 0:
        return cells + [""] * (width - len(cells))
    if roomy is None:
        raise InputError(
            f"line {number} has {len(cells)} columns where {width} were expected; "
            "name them all with --columns, or quote a cell that holds the separator"
        )
    end = roomy + surplus + 1
    return [*cells[:roomy], separator.join(cells[roomy:end]), *cells[end:]]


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
