"""Rows from JSON Lines or one JSON array: objects, dialogues, and the task's nested lists."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from corpora.errors import InputError
from corpora.files import numbered_lines
from corpora.rows import Row, column_named

_OPENS_AS_JSON = re.compile(r'\s*(\{\s*"|\[[\s\[]*["{]|\[\s*\]\s*$)')  # unlike the post [泪]好累


def is_json(text: str) -> bool:
    return bool(_OPENS_AS_JSON.match(text))


def json_rows(text: str) -> Iterator[Row]:
    for number, item in _items(text):
        for cells in _cells(item, number):
            yield Row(number, cells)


def _items(text: str) -> Iterator[tuple[int, Any]]:
    first, _, rest = text.strip().partition("\n")
    if first.startswith("{") or first.startswith('["') or (rest and first.rstrip().endswith("]")):
        return ((number, _parse(line, number)) for number, line in numbered_lines(text))
    return enumerate(_parse(text, 1), 1)


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)  # the task's file has bare newlines in its strings
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {first_line + error.lineno - 1} is not valid JSON ({error.msg}); "
            "we read one whole array, or one record a line"
        ) from None
    except RecursionError:
        raise InputError(f"line {first_line}: the JSON is nested too deeply") from None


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
