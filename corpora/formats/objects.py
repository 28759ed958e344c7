"""Rows from the items of JSON or Parquet: records, dialogues, and the task's nested lists."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from corpora.errors import InputError
from corpora.formats.columns import Kind, by_content, by_heading, described, is_own, kind_of
from corpora.formats.documents import Items
from corpora.formats.hints import TURNS, FileHints
from corpora.formats.rows import TEXTS, Row, column_named, meanings, split_named, turn_rows
from corpora.formats.tables import SAMPLE, columns_of

_LISTS_OF_TURNS = (
    "messages", "conversations", "conversation", "dialog", "dialogue", "turns", "utterances",
    "content",
)  # fmt: skip
_MOST_FIELDS = 200  # whose cells are looked at; any others go by their names alone


def object_rows(items: Items, hints: FileHints, notes: list[str]) -> Iterator[Row]:
    """`notes` gets an account of the reading, unless the records are in our own format."""
    entries = _entries(items, hints, notes)
    top = list(islice(entries, SAMPLE))
    reader = _Reader([item for _, item, _ in top], hints, notes)
    for number, item, split in chain(top, entries):
        yield from reader.rows(number, item, split)


def _entries(
    items: Items, hints: FileHints, notes: list[str]
) -> Iterator[tuple[int, Any, str | None]]:
    """The items and their splits. A lone object may only hold them, by split or by id."""
    top = list(islice(items, 2))
    document = top[0][1] if len(top) == 1 else None
    if isinstance(document, dict) and (records := _of_a_data_frame(document)):
        return ((number, record, None) for number, record in enumerate(records, 1))
    if not isinstance(document, dict) or _is_record(document, hints):
        return ((number, item, None) for number, item in chain(top, items))
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if len(lists) == 1 or (lists and all(map(split_named, lists))):
        notes.append(f"the lists under {', '.join(lists)}")
        found = ((item, split_named(key)) for key, value in lists.items() for item in value)
    else:
        found = ((item, None) for item in document.values())
    return ((number, item, split) for number, (item, split) in enumerate(found, 1))


def _of_a_data_frame(document: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The rows, if this is a table as pandas writes one: by column, or split."""
    match document:
        case {"columns": [*names], "data": [*rows]} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    columns = list(document.values())
    if not all(isinstance(cells, dict) and all(map(str.isdecimal, cells)) for cells in columns):
        return []
    indices = dict.fromkeys(chain.from_iterable(columns))
    return [{name: cells.get(index) for name, cells in document.items()} for index in indices]


def _is_record(item: Mapping[str, Any], hints: FileHints) -> bool:
    named = (key.lower() in hints.by_name.values() or meanings(key).keys() & TEXTS for key in item)
    flat = not any(isinstance(value, list | dict) for value in item.values())
    return flat or any(named) or bool(_turns_key(item))


def _turns_key(item: Mapping[str, Any]) -> str | None:
    for key in _LISTS_OF_TURNS:
        if isinstance(item.get(key), list) and "role" not in item:
            return key
    return None


class _Fields:
    """Our names for the fields of objects, decided by a sample of them."""

    def __init__(self, sample: Sequence[Mapping[str, Any]], hints: FileHints) -> None:
        self._hints = hints
        keys = list(dict.fromkeys(chain.from_iterable(sample)))[:_MOST_FIELDS]
        self._cells = {key: [_as_cell(item.get(key)) for item in sample] for key in keys}
        self._names = by_heading(self._cells, hints) if sample else {}
        for key, name in list(self._names.items()):  # joined files may spell a field in two ways
            for other in keys:
                if column_named(other) == name and not any({key, other} <= set(i) for i in sample):
                    self._names[other] = name

    def account(self) -> str:
        return described(self._cells, map(self._names.get, self._cells))

    @property
    def own(self) -> bool:
        return is_own(self._cells) and not self._hints.by_name

    def cells(self, item: Mapping[str, Any]) -> dict[str, Any]:
        if not item.keys() <= self._cells.keys():  # a field that the sample lacks
            for key in item.keys() - self._cells.keys():
                self._cells[key] = []
                if (name := column_named(key)) and name not in self._hints.by_name:
                    self._names = {key: name} | self._names
        return {name: item[key] for key, name in self._names.items() if key in item}


def _as_cell(value: object) -> str:
    return "" if value is None or isinstance(value, list | dict) else str(value)[:1000]


class _Reader:
    def __init__(self, sample: Sequence[Any], hints: FileHints, notes: list[str]) -> None:
        objects = [item for item in sample if isinstance(item, dict)]
        self._nested = not hints.by_name or not any(
            key.lower() in hints.by_name.values() for item in objects for key in item
        )
        records = [item for item in objects if not self._turns_of(item)]
        lists = [self._turns_of(item) or [] for item in objects]
        lists += [item for item in sample if isinstance(item, list)]
        turns = [turn for each in lists for turn in each if isinstance(turn, dict)][:SAMPLE]
        self._records, self._turns = _Fields(records, hints), _Fields(turns, hints)
        self._columns = _as_table(sample, hints)
        self._one_dialogue = bool(records) and all("role" in record for record in records)
        if self._columns:
            numbered = [f"item {place}" for place in range(1, len(self._columns) + 1)]
            notes.append(described(numbered, self._columns))
        elif turns:
            notes.append(f"dialogues, with each turn's {self._turns.account()}")
        elif records and not self._records.own:
            notes.append("one dialogue, with " * self._one_dialogue + self._records.account())
        elif not records and sample:
            notes.append(_shape(sample[0]))

    def _turns_of(self, item: Mapping[str, Any]) -> list[Any] | None:
        key = _turns_key(item) if self._nested else None
        return item[key] if key else None

    def rows(self, number: int, item: Any, split: str | None) -> list[Row]:
        match item:
            case dict() if (turns := self._turns_of(item)) is not None:
                return self._dialogue(number, turns, split or split_named(item.get("split")))
            case dict() if self._one_dialogue:
                return self._spoken(number, {"dialogue": 1} | self._records.cells(item))
            case dict():
                cells = self._records.cells(item)
                if split:
                    cells["split"] = split
                if isinstance(replies := cells.get("reply"), list):
                    return [Row(number, cells | {"reply": _text_in(each)}) for each in replies]
                return [Row(number, cells)]
            case str():
                return [Row(number, {"text": item, "split": split})]
            case list() if self._columns:
                named = {
                    name: cell for name, cell in zip(self._columns, item, strict=False) if name
                }
                return [Row(number, {"split": split} | named)]
            case [[str(), *_] as post, [str(), *_] as reply]:  # the task's training file
                return [_labelled(number, post, reply, split)]
            case [[str(), *_] as post, [*replies]] if all(isinstance(r, list) for r in replies):
                return [_labelled(number, post, reply, split) for reply in replies]  # ECM's
            case list():
                return self._dialogue(number, item, split)
        raise InputError(f"record {number} is neither an object, a text nor a list")

    def _dialogue(self, number: int, turns: list[Any], split: str | None) -> list[Row]:
        rows, shared = [], {"dialogue": number, "split": split}
        for turn in turns:
            if isinstance(turn, str):
                rows += turn_rows(number, [turn], split)
            elif isinstance(turn, dict):
                rows += self._spoken(number, self._turns.cells(turn) | shared)
            else:
                raise InputError(f"record {number} has a turn that is neither a text nor an object")
        return rows

    @staticmethod
    def _spoken(number: int, cells: dict[str, Any]) -> list[Row]:
        """Nothing for a tool's call, which has no text. OpenAI's text may come in parts."""
        if isinstance(parts := cells.get("text"), list):
            cells["text"] = "".join(str(p.get("text") or "") for p in parts if isinstance(p, dict))
        silent = "reply" not in cells and cells.get("text") is None
        return [] if silent else [Row(number, cells, "turns")]


def _text_in(reply: object) -> object:
    """One of a list of replies may be an object, with its votes and author."""
    if not isinstance(reply, dict):
        return reply
    ranks = {
        key: r for key in reply for name, r in meanings(key).items() if name in ("reply", "text")
    }
    return reply[min(ranks, key=ranks.__getitem__)] if ranks else reply


def _as_table(sample: Sequence[Any], hints: FileHints) -> list[str | None]:
    """The columns, if the items are flat lists of one length that hold more than texts."""
    flat = all(
        isinstance(item, list) and not any(isinstance(cell, list | dict) for cell in item)
        for item in sample
    )
    if not (sample and flat) or TURNS in hints.in_order:
        return []
    if hints.in_order or len({len(item) for item in sample}) > 1:
        return hints.in_order
    columns = columns_of([list(map(_as_cell, item)) for item in sample], len(sample[0]))
    only_texts = all(kind_of(cells) is Kind.TEXT for cells in columns)
    return [] if only_texts else by_content(columns, hints)


def _shape(item: object) -> str:
    match item:
        case str():
            return "a list of texts"
        case [list(), *_]:
            return "the task's [[post, label], [reply, label]]"
    return "dialogues, as lists of turns"


def _labelled(number: int, post: list[object], reply: list[object], split: str | None) -> Row:
    """Some copies of the task's data carry a second label, which is passed over."""
    cells = dict(zip(("post", "post_emotion"), post, strict=False))
    cells.update(zip(("reply", "emotion"), reply, strict=False), split=split)
    return Row(number, cells)
