"""Cells from an xlsx workbook. With defusedxml installed, openpyxl expands no entity."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO, Any
from warnings import catch_warnings
from zipfile import ZipFile

from corpora.errors import InputError, log
from corpora.formats.rows import Line
from corpora.formats.tables import Table, header_in
from corpora.formats.unpacking import DAMAGED

_MOST_ROWS = 2**20  # as in Excel
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def sheet_table(data: IO[bytes], sheet: str | None) -> Table:
    """The named sheet, or the only one with a header, or with anything at all."""
    from openpyxl import load_workbook  # slow to import

    with _refusing_damage(), catch_warnings(action="ignore"):  # of styles that we do not read
        data = _transitional(data)
        shown, typed = (
            load_workbook(data, read_only=True, data_only=results, keep_links=False).worksheets
            for results in (True, False)
        )
    tables = {
        one.title: partial(_lines, one, other) for one, other in zip(shown, typed, strict=True)
    }
    filled = [name for name, table in tables.items() if any(table())]
    if not filled:
        raise InputError("the workbook is empty")
    headed = [name for name in filled if header_in(tables[name]())]
    if sheet is None and len(headed or filled) == 1:
        (sheet,) = headed or filled
        if others := [name for name in filled if name != sheet]:
            log.warning("Skipped the sheets without a header: %s.", ", ".join(others))
    if sheet not in filled:
        raise InputError(f"the sheets are {', '.join(filled)}; name one with --sheet")
    return Table(tables[sheet])


def _transitional(data: IO[bytes]) -> IO[bytes]:
    """Strict Open XML differs in the names of its namespaces, and openpyxl knows only the usual."""
    archive = ZipFile(data)
    if not _STRICT.search(archive.read("xl/workbook.xml")):
        return data
    with ZipFile(copy := io.BytesIO(), "w") as renamed:
        for name in archive.namelist():
            renamed.writestr(name, _STRICT.sub(_USUAL, archive.read(name)))
    return copy


def _merged(sheet: Any) -> dict[int, dict[int, int]]:
    """By its first row and column, the last row of each merged cell.

    Openpyxl lists them only for a sheet that it holds in memory, with every cell of each.
    """
    from openpyxl.utils import range_boundaries

    ends: dict[int, dict[int, int]] = {}
    with sheet._get_source() as stream:
        for area in _MERGED.findall(stream.read()):
            column, row, _, last = range_boundaries(area.decode())
            ends.setdefault(row, {})[column - 1] = last
    return ends


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (*DAMAGED, LookupError, TypeError, SyntaxError, OSError, OverflowError):
        raise InputError(
            "this workbook is damaged, or declares XML entities; save it again"
        ) from None


def _lines(shown: Any, typed: Any) -> Iterator[Line]:
    """pandas stores a text such as =。= as a formula without a result. It is read as typed."""
    with _refusing_damage():
        for sheet in (shown, typed):
            sheet.reset_dimensions()  # some programs write wrong ones, which would hide rows
        merged, carried = _merged(shown), dict[int, tuple[int, str]]()
        rows = zip(shown.values, typed.values, strict=True)
        for number, row in enumerate(islice(rows, _MOST_ROWS), 1):
            cells = [
                _text(text if result is None else result) for result, text in zip(*row, strict=True)
            ]
            if any(cells):
                _fill_merged(cells, carried, number)
                starting = merged.get(number, {}).items()
                carried |= {c: (last, cells[c]) for c, last in starting if c < len(cells)}
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells
        if next(rows, None) is not None:
            raise InputError(f"the sheet has over {_MOST_ROWS:,} rows; save it as CSV")


def _fill_merged(cells: list[str], carried: dict[int, tuple[int, str]], row: int) -> None:
    """`carried` has, by column, the last row and the text of the latest merged cell."""
    for column, (last, text) in carried.items():
        if row <= last:
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text


def _text(value: object) -> str:
    if value is None:
        return ""
    from openpyxl.utils.escape import unescape

    text = unescape(str(value)).replace("\r\n", "\n")  # a CR is _x000D_, and an emoji two such
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
