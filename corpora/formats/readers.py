"""Users' files as pairs or as utterances, a record at a time."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from corpora.errors import InputError, located
from corpora.formats.delimited import SEPARATORS, TAB
from corpora.formats.layouts import any_layout, pair_layout
from corpora.formats.rows import Row
from corpora.formats.sources import NO_HINTS, FileHints, read_rows
from corpora.records import RISKS, SPLITS, Pair, Utterance

Record = TypeVar("Record")


def read_pairs(source: str | Path, hints: FileHints = NO_HINTS) -> Iterator[Pair]:
    return _converted(source, read_rows(source, pair_layout, hints), _pair, hints)


def read_utterances(
    source: str | Path, hints: FileHints = NO_HINTS, *, labelled: bool = False
) -> Iterator[Utterance]:
    """Texts, or the posts of a file of pairs.

    Unless they must be `labelled`, a comma in a file without a header is part of the text.
    """
    rows = read_rows(source, any_layout, hints, SEPARATORS if labelled else [TAB])
    return _converted(source, rows, _utterance, hints)


def read_records(source: str | Path, hints: FileHints = NO_HINTS) -> list[Pair] | list[Utterance]:
    """Pairs if the file has replies, or else utterances."""
    rows = read_rows(source, any_layout, hints)
    records = list(_converted(source, rows, _pair_or_utterance, hints))
    pairs = [record for record in records if isinstance(record, Pair)]
    utterances = [record for record in records if isinstance(record, Utterance)]
    if pairs and utterances:
        raise InputError(f"{source}: line {utterances[0].line}: there is no reply; add one")
    return pairs or utterances


def _converted(
    source: str | Path,
    rows: Iterable[Row],
    convert: Callable[[Row, FileHints], Record],
    hints: FileHints,
) -> Iterator[Record]:
    with located(source):
        row = None
        for row in rows:
            try:
                yield convert(row, hints)
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from None
        if row is None:
            raise InputError("the file holds no records")


def _pair(row: Row, hints: FileHints) -> Pair:
    return Pair(
        post=_text(row, "post", "text"),
        reply=_text(row, "reply"),
        emotion=hints.label(row.cells.get("emotion")),
        post_emotion=hints.label(row.cells.get("post_emotion")),
        line=row.line,
        guard=next((risk for risk in RISKS if risk == row.cells.get("guard")), None),
    )


def _utterance(row: Row, hints: FileHints) -> Utterance:
    of_a_pair = "reply" in row.cells or "post_emotion" in row.cells
    dialogue = row.cells.get("dialogue")
    return Utterance(
        text=_text(row, "text", "post"),
        emotion=hints.label(row.cells.get("post_emotion" if of_a_pair else "emotion")),
        dialogue=None if dialogue in (None, "") else str(dialogue),
        split=_split(row),
        probabilities=_probabilities(row.cells.get("probabilities"), hints),
        line=row.line,
    )


def _split(row: Row) -> str | None:
    name = str(row.cells.get("split") or "").strip().lower()
    name = "dev" if name in ("val", "valid", "validation") else name
    if name and name not in SPLITS:
        raise InputError(f"{name!r} is not a split; use {', '.join(SPLITS)}")
    return name or None


def _probabilities(cell: object, hints: FileHints) -> dict[str, float] | None:
    if not isinstance(cell, dict):
        return None
    shares = cell.values()
    if not all(isinstance(p, int | float) and 0 <= p <= 1 for p in shares) or not any(shares):
        raise InputError("the probabilities must be numbers from 0 to 1, and not all 0")
    merged: dict[str, float] = {}
    for label, share in cell.items():
        name = hints.label(label) or ""
        merged[name] = merged.get(name, 0) + share
    return merged


def _pair_or_utterance(row: Row, hints: FileHints) -> Pair | Utterance:
    return _pair(row, hints) if "reply" in row.cells else _utterance(row, hints)


def _text(row: Row, *columns: str) -> str:
    for column in columns:
        if column in row.cells:
            cell = row.cells[column]
            if isinstance(cell, list | dict):
                raise InputError(f"the {column} is not a text; give each {column} its own record")
            return "" if cell is None else str(cell)
    raise InputError(
        f"there is no {columns[0]}; name a column or field {columns[0]!r}, or give --columns"
    )
