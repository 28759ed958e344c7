"""Users' files as pairs, texts or posts. All are views of one reading, a record at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby, islice, zip_longest
from pathlib import Path
from typing import cast

from corpora.emotions import label_number
from corpora.errors import InputError, located, log
from corpora.formats.columns import INPUT, Kind, foreign_numbers, kind_of
from corpora.formats.hints import LEFT_OUT, NO_HINTS, FileHints
from corpora.formats.plain_text import Text
from corpora.formats.rows import Row, shown, split_named
from corpora.formats.sources import read_rows
from corpora.formats.tables import SAMPLE
from corpora.formats.transcripts import A_TEXT_A_LINE, BLOCKS
from corpora.formats.unpacking import unpacked
from corpora.records import RISKS, SPLITS, Pair, Utterance, dialogues_of, pairs_of

_NOT_SPOKEN = ("system", "developer", "tool", "function", "function_call", "observation")

_Read = tuple[Row, Pair | Utterance]


def read_pairs(
    source: str | Path, hints: FileHints = NO_HINTS, *, explain: bool = True
) -> Iterator[Pair]:
    """A dialogue gives those of its turns that follow each other."""
    found = False
    for pair in as_pairs((record for _, record in _read(source, hints, explain)), source):
        found = True
        yield pair
    if not found:
        raise InputError(f"{source}: no dialogue has a reply")


def as_pairs(records: Iterable[Pair | Utterance], source: str | Path) -> Iterator[Pair]:
    for kind, group in groupby(records, type):
        if kind is Pair:
            yield from cast(Iterator[Pair], group)
            continue
        for turns in dialogues_of(cast(Iterator[Utterance], group)):
            if turns[0].dialogue is None:
                raise InputError(
                    f"{source}: line {turns[0].line or 1} has a text but no reply; put one beside "
                    "each post, name a second file of replies, or give --separator or --columns"
                )
            yield from pairs_of(turns)


def are_parallel(posts: str | Path, replies: str | Path, hints: FileHints) -> bool:
    """Two files of a text a line. Two of dialogues would not have their blank lines alike."""
    layouts = set()
    for source in (posts, replies):
        with located(source):
            next(read_rows(source, hints, notes := list[str]()), None)
        layouts.add("".join(notes))
    if layouts == {BLOCKS}:
        return all(bool(a) == bool(b) for a, b in zip_longest(_lines(posts), _lines(replies)))
    return layouts <= {A_TEXT_A_LINE, BLOCKS}


def read_parallel(posts: str | Path, replies: str | Path) -> Iterator[Pair]:
    """Two files that go together line by line."""
    if (top := list(islice(_lines(replies), SAMPLE)))[2:] and kind_of(top) is not Kind.TEXT:
        raise InputError(f"{replies} holds labels or ids, not replies; put each beside its text")
    for number, lines in enumerate(zip_longest(_lines(posts), _lines(replies)), 1):
        if any(lines) and None in lines:
            shorter = (posts, replies)[lines.index(None)]
            raise InputError(f"{shorter} has no line {number}; give each post's line a reply's")
        if any(lines):
            yield Pair(lines[0], lines[1], line=number)


def _lines(source: str | Path) -> Iterator[str]:
    with located(source), unpacked(source) as data:
        yield from map(str.strip, Text(data).lines())


def read_utterances(
    source: str | Path, hints: FileHints = NO_HINTS, *, explain: bool = True
) -> Iterator[Utterance]:
    """Every text or turn, or the posts of pairs."""
    return (_as_text(row, record) for row, record in _read(source, hints, explain))


def read_posts(source: str | Path, hints: FileHints = NO_HINTS) -> Iterator[Utterance]:
    """The texts to answer. Of a list of turns, those are the user's, or else all but the last."""
    for listed, group in groupby(_read(source, hints), lambda read: read[0].within == "turns"):
        texts = (_as_text(row, record) for row, record in group)
        if not listed:
            yield from (text for text in texts if not text.by_a_bot)
            continue
        for turns in dialogues_of(texts):
            asked = turns if turns[0].speaker or len(turns) == 1 else turns[:-1]
            yield from (turn for turn in asked if not turn.by_a_bot)


def read_records(source: str | Path, hints: FileHints = NO_HINTS) -> list[Pair] | list[Utterance]:
    """Pairs, if the file has replies, or lists of turns without labels. Otherwise texts."""
    records, listed = [], False
    for row, record in _read(source, hints):
        records.append(record)
        listed = row.within is not None
    texts = [record for record in records if isinstance(record, Utterance)]
    if len(texts) < len(records) or (listed and not any(text.emotion for text in texts)):
        return list(as_pairs(records, source)) or texts
    return texts


def _as_text(row: Row, record: Pair | Utterance) -> Utterance:
    if isinstance(record, Utterance):
        return replace(record, dialogue=None) if row.within == "block" else record
    dialogue = None if row.within else record.dialogue
    return Utterance(record.post, record.post_emotion, dialogue, record.split, line=record.line)


def _read(source: str | Path, hints: FileHints, explain: bool = True) -> Iterator[_Read]:
    """Once the last row is read, say how."""
    notes: list[str] = []
    converter = _Converter(hints)
    with located(source):
        rows = read_rows(source, hints, notes)
        if not (first := next(rows, None)):
            raise InputError("the file holds no records")
        for row in chain([first], rows):
            if "speaker" in row.cells and str(row.cells["speaker"]).lower() in _NOT_SPOKEN:
                continue
            try:
                record = converter.record(row)
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from None
            yield row, record
        if not hints.labels and "post_emotion" not in first.cells:  # as the task's own files have
            _refuse_foreign_numbers(converter.labels, first)
            if notes and any(label_number(label) is not None for label in converter.labels):
                notes.append("numbers as the task's ids, 0 other to 5 happiness (or give --labels)")
    if notes and explain:
        log.warning("Read %s: %s.", source, "; ".join(notes))


def _refuse_foreign_numbers(labels: Iterable[object], first: Row) -> None:
    """Only all rows can tell, since a file may be sorted by its labels."""
    if numbers := foreign_numbers(labels):
        names = "bad,good" if len(numbers) == 2 else ",".join(f"name{n}" for n in numbers)
        raise InputError(
            f"the labels are 0 to {numbers[-1]} ({shown(filter(None, first.cells.values()))}), and "
            f"the task's are 0 to 5; name them from 0, as in --labels {names}"
        )


class _Converter:
    def __init__(self, hints: FileHints) -> None:
        self._hints, self._keeps_splits = hints, hints.by_name.get("split") != LEFT_OUT
        self.labels: dict[object, str | None] = {None: None}
        """By how the file has written them."""

    def record(self, row: Row) -> Pair | Utterance:
        cells = row.cells
        text = _text(cells, "post" if "post" in cells else "text")
        if cells.get(INPUT):
            text = f"{text}\n{_text(cells, INPUT)}"
        dialogue = _name(cells.get("dialogue"))
        split = _split(cells.get("split")) if self._keeps_splits else None
        if "reply" in cells:
            labels = self._label(cells.get("emotion")), self._label(cells.get("post_emotion"))
            guard = (
                next((r for r in RISKS if r == cells["guard"]), None) if "guard" in cells else None
            )
            return Pair(text, _text(cells, "reply"), *labels, row.line, guard, dialogue, split)
        label = self._label(cells.get("post_emotion" if "post_emotion" in cells else "emotion"))
        probabilities = self._probabilities(cells.get("probabilities"))
        speaker = _name(cells.get("speaker"))
        return Utterance(text, label, dialogue, split, probabilities, row.line, speaker)

    def _label(self, cell: object) -> str | None:
        if isinstance(cell, list | dict):
            raise InputError("the emotion is not one label; give each record a single name or id")
        written = None if cell is None else str(cell)
        if written not in self.labels:
            self.labels[written] = self._hints.label(written)
        return self.labels[written]

    def _probabilities(self, cell: object) -> dict[str, float] | None:
        if not isinstance(cell, dict):
            return None
        shares = cell.values()
        if not all(isinstance(p, int | float) and 0 <= p <= 1 for p in shares) or not any(shares):
            raise InputError("the probabilities must be numbers from 0 to 1, and not all 0")
        merged: dict[str, float] = {}
        for label, share in cell.items():
            name = self._label(label) or ""
            merged[name] = merged.get(name, 0) + share
        return merged


def _name(cell: object) -> str | None:
    return None if cell is None or cell == "" else str(cell)


def _split(cell: object) -> str | None:
    if not cell or not str(cell).strip():
        return None
    if not (name := split_named(cell)):
        raise InputError(f"{cell!r} is not a split; use {', '.join(SPLITS)}")
    return name


def _text(cells: Mapping[str, object], column: str) -> str:
    if isinstance(cell := cells.get(column), str):
        return cell
    if column not in cells:
        raise InputError(f"there is no {column}; give each record one")
    if isinstance(cell, list | dict):
        raise InputError(f"the {column} is not a text; give each {column} its own record")
    return "" if cell is None else str(cell)
