"""Numbered items from JSON Lines, one JSON document, or Parquet."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from typing import IO, Any

from corpora.errors import InputError, missing_extra
from corpora.formats.plain_text import LONGEST_LINE, Text
from corpora.formats.rows import FENCE

Items = Iterator[tuple[int, Any]]

_OPENS_AS_JSON = re.compile(  # unlike the post [泪]好累
    r'(?:```\w*\s*)?(\{\s*"|\[[\s\[]*["{]|\[\s*\]\s*$)'
    r'|(?:(?://|#).*\n){1,10}[\[\s]*\{\s*"'  # so that the comment is refused as what it is
)
_ARRAY_START = re.compile(r"\s*(```\w*)?\s*\[\s*")
_AFTER_ITEM = re.compile(r"\s*(,\s*)?")
_PARQUET_ROWS = 1000
_DECODER = json.JSONDecoder(strict=False)  # the task's file has bare newlines in its strings


def is_json(text: Text) -> bool:
    return bool(_OPENS_AS_JSON.match(text.opening))


def json_items(text: Text) -> Items:
    """Lines and an array's items come in constant memory. Any other document is read whole."""
    first, _, rest = re.sub(r"^```\w*|```\s*$", "", text.opening).strip().partition("\n")
    if first.startswith("{"):
        return (
            _lines(text) if rest and not first.rstrip().endswith(("{", "[", ",")) else _whole(text)
        )
    return _lines(text) if rest and first.rstrip().endswith("]") else _array(text)


def parquet_items(data: IO[bytes]) -> Items:
    with missing_extra("parquet", "reading Parquet"):
        from pyarrow import ArrowException, parquet

    try:
        batches = parquet.ParquetFile(data).iter_batches(_PARQUET_ROWS)
        yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)
    except (ArrowException, OSError):
        raise InputError("this Parquet file is cut or damaged; copy it again") from None


def _whole(text: Text) -> Items:
    """One object, or several after one another."""
    content = "".join(text.pieces()).rstrip("` \t\n")
    place = content.index("{")
    for number in count(1):
        try:
            item, place = _DECODER.raw_decode(content, place)
        except (ValueError, RecursionError) as error:
            raise _refusal(f"line {getattr(error, 'lineno', 1)}", error) from None
        yield number, item
        if gap := _AFTER_ITEM.match(content, place):
            place = gap.end()
        if place == len(content):
            return


def _lines(text: Text) -> Items:
    for number, line in text.filled_lines():
        try:
            if not FENCE.match(line):
                yield number, _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            raise _refusal(f"line {number}", error) from None


def _array(text: Text) -> Items:
    """The items one by one. The task's file is a single line, of over 100 MB."""
    pieces, window, place = text.pieces(), "", 0
    for number in count(1):
        while len(window) - place < LONGEST_LINE and (piece := next(pieces, "")):
            window, place = window[place:] + piece, 0
        if gap := (_AFTER_ITEM if number > 1 else _ARRAY_START).match(window, place):
            place = gap.end()
        if window.startswith("]", place):
            break
        try:
            item, place = _DECODER.raw_decode(window, place)
        except (ValueError, RecursionError) as error:
            raise _refusal(f"record {number}", error) from None
        yield number, item
    if window[place + 1 :].strip("` \t\n") or any(map(str.strip, pieces)):
        raise InputError("more follows the JSON array; we read one array, or one record a line")


def _refusal(where: str, error: Exception) -> InputError:
    if isinstance(error, RecursionError):
        return InputError(f"{where}: the JSON is nested too deeply")
    return InputError(
        f"{where} is not valid JSON ({getattr(error, 'msg', 'too long a number')}); we read one "
        f"whole array, or one record a line, of up to {LONGEST_LINE:,} characters each"
    )
