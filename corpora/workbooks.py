"""Cells from an xlsx workbook. With defusedxml installed, openpyxl expands no entity."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any
from warnings import catch_warnings

from corpora.errors import InputError
from corpora.rows import Line
from corpora.tables import header_in
from corpora.unpacking import DAMAGED

_MOST_ROWS = 2**20  # as in Excel


def workbook_lines(data: IO[bytes], sheet: str | None) -> Iterator[Line]:
    """Those of the named sheet, or of the only one with a header, or with anything at all."""
    from openpyxl import load_workbook  # slow to import

    try:
        with catch_warnings(action="ignore"):  # of styles and extensions that we do not read
            book = load_workbook(data, read_only=True, data_only=True, keep_links=False)
            filled = {each.title: each for each in book.worksheets if any(_lines(each))}
        if not filled:
            raise InputError("the workbook is empty")
        headed = [name for name, each in filled.items() if header_in(_lines(each))]
        if sheet is None and len(headed or filled) == 1:
            (sheet,) = headed or filled
        if sheet not in filled:
            raise InputError(f"the sheets are {', '.join(filled)}; name one with --sheet")
        yield from _lines(filled[sheet])
    except (*DAMAGED, LookupError, TypeError, SyntaxError, OSError, OverflowError):
        raise InputError(
            "this workbook is damaged, or declares XML entities; save it again"
        ) from None


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs write wrong ones, which would hide rows
    rows = sheet.iter_rows(values_only=True)
    for number, values in enumerate(islice(rows, _MOST_ROWS), 1):
        cells = ["" if value is None else _text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells
    if next(rows, None) is not None:
        raise InputError(f"the sheet has over {_MOST_ROWS:,} rows; save it as CSV")


def _text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    return unescape(str(value)).replace("\r\n", "\n")  # Excel writes a CR as _x000D_
