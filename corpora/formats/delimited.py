"""Cells from TAB-, comma- or semicolon-separated text."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, repeat

from corpora.errors import InputError
from corpora.formats.plain_text import Text
from corpora.formats.rows import Line
from corpora.formats.tables import HEADER_WITHIN, Table, header_in, spread

TAB = "\t"
SEPARATORS = (TAB, ",", ";")


def delimited_table(text: Text, separators: Sequence[str], *, given: str | None) -> Table:
    """A header settles the separator. Without one, only `separators` are considered.

    A `given` separator of "" makes each line one cell.
    """
    top = dict(islice(text.filled_lines(), HEADER_WITHIN))
    splitting = {number: given or max(SEPARATORS, key=line.count) for number, line in top.items()}
    header = header_in((number, line.split(splitting[number])) for number, line in top.items())
    if given is None and header:
        given = splitting[header[0]]
    separator = _commonest(text, separators) if given is None else given
    if not separator:
        return lambda: ((number, [line]) for number, line in text.filled_lines())

    # A title may hold anything, such as half a quotation.
    above = header[0] - 1 if header else 0
    titles = [(n, [line.strip(separator)]) for n, line in top.items() if n <= above]
    spaced = header is not None and {cell[:1] for cell in header[1][1:]} == {" "}

    def parse(quoted: bool) -> Iterator[Line]:
        lines = chain(repeat("\n", above), islice(text.lines(), above, None))
        return chain(titles, _parse(lines, separator, quoted=quoted, spaced=spaced))

    return partial(parse, separator != TAB or _is_quoted(parse(quoted=True)))


def _commonest(text: Text, separators: Sequence[str]) -> str:
    """The first that is in half of the lines, or else ""."""
    sample = spread(line for _, line in text.filled_lines())
    return next((s for s in separators if 2 * sum(s in line for line in sample) >= len(sample)), "")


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


def _parse(lines: Iterable[str], separator: str, *, quoted: bool, spaced: bool) -> Iterator[Line]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=spaced,
        strict=True,
    )
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; check its quotation marks") from None
