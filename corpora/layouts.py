"""What the columns of a table without a header hold, going by their cells."""

from collections.abc import Sequence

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


def pair_layout(table: list[list[str]]) -> Sequence[str]:
    match _width(table):
        case 2 if not _holds_labels(table, 1):
            return "post", "reply"
        case 3 if _holds_labels(table, 2):
            return "post", "reply", "emotion"
        case 3 if _holds_labels(table, 1):
            return "post", "emotion", "reply"
        case 4 if _holds_labels(table, 1) and _holds_labels(table, 3):
            return "post", "post_emotion", "reply", "emotion"
    raise InputError(
        "cannot tell what the columns hold; add a header, or name them, as in "
        "--columns post,reply,emotion"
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
    return _text_layout(table) or pair_layout(table)
