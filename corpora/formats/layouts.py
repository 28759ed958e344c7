"""What the columns of a table without a header hold, going by their cells."""

from collections.abc import Sequence
from itertools import pairwise

from corpora.emotions import is_task_emotion
from corpora.errors import InputError


def _holds_labels(table: list[list[str]], column: int) -> bool:
    """Whether the column is mostly the task's emotions, or a few names used again and again."""
    cells = [cells[column] for cells in table if len(cells) > column and cells[column].strip()]
    repeated_names = all(map(str.isascii, cells)) and 2 * len(set(cells)) <= len(cells)
    return repeated_names or 2 * sum(map(is_task_emotion, cells)) > len(cells)


def _width(table: list[list[str]]) -> int:
    """The usual number of columns, so that a stray separator is an error on its own line."""
    return sorted(map(len, table))[len(table) // 2] if table else 0


def _is_numbered(table: list[list[str]]) -> bool:
    """Whether the first column is rising serial numbers, which are not all emotions' ids."""
    cells = [cells[0].strip() for cells in table]
    if _width(table) < 2 or len(cells) < 3 or not all(cell.isdecimal() for cell in cells):
        return False
    rising = all((len(a), a) < (len(b), b) for a, b in pairwise(cells))
    return rising and not all(map(is_task_emotion, cells))


def pair_layout(table: list[list[str]]) -> Sequence[str]:
    if _is_numbered(table):
        return "id", *pair_layout([cells[1:] for cells in table])
    match _width(table):
        case 1:
            raise InputError("this has texts but no replies; give each post a reply beside it")
        case 2 if not _holds_labels(table, 1):
            return "post", "reply"
        case 3 if _holds_labels(table, 2):
            return "post", "reply", "emotion"
        case 3 if _holds_labels(table, 1):
            return "post", "emotion", "reply"
        case 4 if _holds_labels(table, 1) and _holds_labels(table, 3):
            return "post", "post_emotion", "reply", "emotion"
    first = " | ".join(cell[:12] for cell in table[0][:8]) if table else ""
    raise InputError(
        f"cannot tell what the columns hold ({first}); head them post, reply and emotion, or name "
        "each, as in --columns id,post,reply,- with --header LINE if that row is a header"
    )


def _text_layout(table: list[list[str]]) -> Sequence[str] | None:
    match _width(table):
        case 1:
            return ("text",)
        case 2 if _holds_labels(table, 1):
            return "text", "emotion"
        case 2 if _holds_labels(table, 0):
            return "emotion", "text"
    return None


def any_layout(table: list[list[str]]) -> Sequence[str]:
    if _is_numbered(table):
        return "id", *any_layout([cells[1:] for cells in table])
    return _text_layout(table) or pair_layout(table)
