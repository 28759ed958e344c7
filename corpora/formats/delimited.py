"""Cells from text that is divided by TABs, bars, commas or semicolons."""

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from statistics import fmean, median_low

from corpora.errors import InputError
from corpora.formats.columns import Kind, kind_of
from corpora.formats.hints import HEADER_WITHIN, NO_HINTS, TURNS, FileHints
from corpora.formats.plain_text import Text
from corpora.formats.rows import Line
from corpora.formats.tables import Table, aligned_columns, header_in, spread

TAB = "\t"
SEPARATORS = {"tab": TAB, "bar": "|", "comma": ",", "semicolon": ";"}


def delimited_table(text: Text, hints: FileHints = NO_HINTS, *, is_csv: bool) -> Table | None:
    """None for a text a line. A header settles the separator, or else the lines themselves do."""
    given = SEPARATORS.get(hints.separator or "")
    top = dict(islice(text.filled_lines(), 2 * HEADER_WITHIN))
    splitting = {n: given or max(SEPARATORS.values(), key=line.count) for n, line in top.items()}
    header = header_in(((n, line.split(splitting[n])) for n, line in top.items()), hints)
    if header and not given:
        lone = len(header[1]) == 1 and is_csv
        given = "," if lone else splitting.get(header[0])
    several = len(hints.in_order) > 1 or TURNS in hints.in_order
    separator = given or _separator(text, expected=is_csv, certain=several)
    if not separator:
        return None

    # A title may hold anything, such as half a quotation.
    above = header[0] - 1 if header else 0
    titles = [(n, [line.strip(separator)]) for n, line in top.items() if n <= above]
    spaced = header is not None and {cell[:1] for cell in header[1][1:]} == {" "}

    def parse(quoted: bool) -> Iterator[Line]:
        lines = islice(enumerate(text.lines(), 1), above, None)
        if separator == "|":
            return chain(titles, ((n, [c.strip() for c in line.split("|")]) for n, line in lines))
        return chain(titles, _parse(lines, separator, quoted=quoted, spaced=spaced))

    if separator != TAB:
        return Table(partial(parse, True), separator + " " * spaced)
    quoted = any('"' in piece for piece in text.pieces()) and _is_quoted(parse(quoted=True))
    return Table(partial(parse, quoted))


def _separator(text: Text, *, expected: bool, certain: bool) -> str | None:
    """Texts hold commas too, so those must set off ids or labels, unless a table is `expected`."""
    sample = spread(line for _, line in text.filled_lines())
    share = {mark: fmean(mark in line for line in sample) for mark in SEPARATORS.values()}
    if share[TAB] >= 0.5:
        return TAB
    for mark in ("|", ",", ";"):
        if share[mark] < 0.5:
            continue
        rows = [_alone(line, mark) for line in sample]
        usual = median_low(map(len, rows))
        regular = fmean(len(row) == usual for row in rows) >= 0.9
        kinds = set(map(kind_of, aligned_columns(rows, mark)))
        if Kind.TEXT in kinds and kinds & {Kind.FIGURES, Kind.LABELS}:
            return mark
        if certain or (regular and (expected or mark == "|")):
            return mark
    return None


def _alone(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))


def _is_quoted(table: Iterable[Line]) -> bool:
    """Spreadsheets quote their TAB-separated cells; chat corpora leave quotation marks bare."""
    plain, with_tabs = {0}, set[int]()  # the rows' widths
    try:
        for _, cells in table:
            if any(TAB in cell and "\n" in cell for cell in cells):
                return False
            (with_tabs if TAB in "".join(cells) else plain).add(len(cells))
    except InputError:
        return False
    return with_tabs <= {max(plain)}


def _parse(
    lines: Iterator[tuple[int, str]], separator: str, *, quoted: bool, spaced: bool
) -> Iterator[Line]:
    """Where more follows a closing quotation mark, as in "新品"而已, the line stays as typed."""
    for number, line in lines:
        cells = line.removesuffix("\n").split(separator)
        if spaced or (quoted and '"' in line):
            record = chain([line], (more for _, more in lines))
            reader = csv.reader(record, delimiter=separator, skipinitialspace=spaced, strict=True)
            try:
                cells = next(reader)
            except csv.Error as error:
                if reader.line_num > 1 or "expected after" not in str(error) or separator == TAB:
                    raise InputError(f"line {number}: {error}; check its quotation marks") from None
        yield number, cells
