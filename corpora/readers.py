"""The one way in for users' files: any format, as pairs or as utterances."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from corpora.emotions import is_task_emotion, parse_label
from corpora.errors import InputError, located
from corpora.files import read_text
from corpora.json_rows import is_json, json_rows
from corpora.records import SPLITS, Pair, Utterance
from corpora.rows import Row
from corpora.tables import SEPARATORS, TAB, Layout, table_rows

Record = TypeVar("Record")


def read_pairs(source: str | Path) -> list[Pair]:
    return _read(source, _pair, _pair_layout, SEPARATORS)


def read_utterances(source: str | Path, *, labelled: bool = False) -> list[Utterance]:
    """Texts, or the posts of a file of pairs.

    Unless they must be `labelled`, a comma in a file without a header is part of the text.
    """
    return _read(source, _utterance, _any_layout, SEPARATORS if labelled else [TAB])


def read_records(source: str | Path) -> list[Pair] | list[Utterance]:
    """Pairs if the file has replies, or else utterances."""
    records = _read(source, _pair_or_utterance, _any_layout, SEPARATORS)
    pairs = [record for record in records if isinstance(record, Pair)]
    utterances = [record for record in records if isinstance(record, Utterance)]
    if pairs and utterances:
        raise InputError(f"{source}: line {utterances[0].line}: there is no reply; add one")
    return pairs or utterances


def _read(
    source: str | Path, convert: Callable[[Row], Record], layout: Layout, separators: Sequence[str]
) -> list[Record]:
    with located(source):
        text = read_text(source)
        rows = json_rows(text) if is_json(text) else table_rows(text, layout, separators=separators)
        records = []
        for row in rows:
            try:
                records.append(convert(row))
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from None
        if not records:
            raise InputError("the file holds no records")
        return records


def _pair(row: Row) -> Pair:
    return Pair(
        post=_text(row, "post", "text"),
        reply=_text(row, "reply"),
        emotion=parse_label(row.cells.get("emotion")),
        post_emotion=parse_label(row.cells.get("post_emotion")),
        line=row.line,
    )


def _utterance(row: Row) -> Utterance:
    of_a_pair = "reply" in row.cells or "post_emotion" in row.cells
    dialogue = row.cells.get("dialogue")
    return Utterance(
        text=_text(row, "text", "post"),
        emotion=parse_label(row.cells.get("post_emotion" if of_a_pair else "emotion")),
        dialogue=None if dialogue in (None, "") else str(dialogue),
        split=_split(row),
        probabilities=_probabilities(row.cells.get("probabilities")),
        line=row.line,
    )


def _split(row: Row) -> str | None:
    name = str(row.cells.get("split") or "").strip().lower()
    name = "dev" if name in ("val", "valid", "validation") else name
    if name and name not in SPLITS:
        raise InputError(f"{name!r} is not a split; use {', '.join(SPLITS)}")
    return name or None


def _probabilities(cell: object) -> dict[str, float] | None:
    if not isinstance(cell, dict):
        return None
    shares = cell.values()
    if not all(isinstance(p, int | float) and 0 <= p <= 1 for p in shares) or not any(shares):
        raise InputError("the probabilities must be numbers from 0 to 1, and not all 0")
    return {parse_label(name) or "": share for name, share in cell.items()}


def _pair_or_utterance(row: Row) -> Pair | Utterance:
    return _pair(row) if "reply" in row.cells else _utterance(row)


def _text(row: Row, *columns: str) -> str:
    for column in columns:
        if column in row.cells:
            cell = row.cells[column]
            if isinstance(cell, list | dict):
                raise InputError(f"the {column} is not a text; give each {column} its own record")
            return "" if cell is None else str(cell)
    raise InputError(f"there is no {columns[0]}; name a column or field {columns[0]!r}")


def _holds_labels(table: list[list[str]], column: int) -> bool:
    """Whether the column is mostly the task's emotions, or a few names used again and again."""
    cells = [cells[column] for cells in table if len(cells) > column and cells[column].strip()]
    repeated_names = all(map(str.isascii, cells)) and 2 * len(set(cells)) <= len(cells)
    return repeated_names or 2 * sum(map(is_task_emotion, cells)) > len(cells)


def _width(table: list[list[str]]) -> int:
    """The usual number of columns, so that a stray separator is an error on its own line."""
    return sorted(map(len, table))[len(table) // 2] if table else 0


def _pair_layout(table: list[list[str]]) -> Sequence[str]:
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
        "cannot tell which columns hold posts and replies; add a header such as post,reply,emotion"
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


def _any_layout(table: list[list[str]]) -> Sequence[str]:
    return _text_layout(table) or _pair_layout(table)
