"""Rows from JSON Lines or one JSON array: objects, dialogues, and the task's nested lists."""

import json
import re
from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any

from corpora.errors import InputError
from corpora.formats.plain_text import LONGEST_LINE, Text
from corpora.formats.rows import FENCE, Row, column_named

_OPENS_AS_JSON = re.compile(  # unlike the post [泪]好累
    r'(?:```\w*\s*)?(\{\s*"|\[[\s\[]*["{]|\[\s*\]\s*$)'
    r'|(?:(?://|#).*\n){1,10}\{"'  # so that the comment is refused as what it is
)
_ARRAY_START = re.compile(r"\s*(```\w*)?\s*\[\s*")
_AFTER_ITEM = re.compile(r"\s*(,\s*)?")
_DECODER = json.JSONDecoder(strict=False)  # the task's file has bare newlines in its strings


def is_json(text: Text) -> bool:
    return bool(_OPENS_AS_JSON.match(text.opening))


def json_rows(text: Text, *, pairs: bool) -> Iterator[Row]:
    """A lone list of texts is one dialogue if `pairs` are wanted, and otherwise just texts."""
    first, _, rest = re.sub(r"^```\w*|```\s*$", "", text.opening).strip().partition("\n")
    by_line = first.startswith(("{", '["') if pairs else "{") or (
        rest and first.rstrip().endswith("]")
    )
    for number, item in _lines(text) if by_line else _array(text):
        for cells in _cells(item, number):
            yield Row(number, cells)


def _lines(text: Text) -> Iterator[tuple[int, Any]]:
    for number, line in text.filled_lines():
        try:
            if not FENCE.match(line):
                yield number, _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            raise _refusal(f"line {number}", error) from None


def _array(text: Text) -> Iterator[tuple[int, Any]]:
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


def _cells(item: Any, number: int) -> list[dict[str, object]]:
    match item:
        case dict():
            # Our own names come last, so that they win over another key that means the same.
            keys = sorted(item, key=lambda key: key == column_named(key))
            return [{column: item[key] for key in keys if (column := column_named(key))}]
        case str():
            return [{"text": item}]
        case [[str(), *_] as post, [str(), *_] as reply]:  # the task's training file
            return [_labelled(post, reply)]
        case [[str(), *_] as post, [*replies]] if all(isinstance(r, list) for r in replies):  # ECM
            return [_labelled(post, reply) for reply in replies]
        case [*turns] if all(isinstance(turn, str) for turn in turns):
            return [{"post": post, "reply": reply} for post, reply in pairwise(turns)]
    raise InputError(
        f"record {number} is neither an object, a list of turns, "
        "nor [[post, label], [reply, label]]"
    )


def _labelled(post: list[object], reply: list[object]) -> dict[str, object]:
    """Some copies of the task's data carry a second label, which is passed over."""
    return dict(zip(("post", "post_emotion"), post, strict=False)) | dict(
        zip(("reply", "emotion"), reply, strict=False)
    )
