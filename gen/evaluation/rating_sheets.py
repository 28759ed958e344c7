"""Blind sheets for raters, and the key that says which system wrote each row."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TextIO

from corpora.emotions import find_emotion, parse_label
from corpora.errors import InputError, located
from corpora.formats.hints import FileHints
from corpora.formats.rows import Row
from corpora.formats.sources import read_rows
from corpora.formats.writers import write_rows
from corpora.records import Pair
from corpora.splits import stable_hash
from corpora.text.normalise import normalise

COLUMNS = ("id", "post", "emotion", "reply", "fits", "shows", "specific")

_ANSWERS = {
    **dict.fromkeys(("1", "1.0", "y", "yes", "true", "是"), 1),
    **dict.fromkeys(("0", "0.0", "n", "no", "false", "否"), 0),
}


@dataclass(frozen=True)
class Item:
    """A row of a sheet. A reply that several systems gave is rated once, for all of them."""

    post: str
    emotion: str
    reply: str
    systems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Key:
    systems: list[str]
    items: dict[str, Item]
    """By id, in the sheet's order."""


class Rating(NamedTuple):
    score: int
    """The task's: 0 unless the reply fits, and 2 if it shows its emotion too."""
    specific: bool | None
    """Whether it scores 2 and would not equally suit unrelated posts. None if that is not rated."""

    @property
    def quality(self) -> float:
        """From 0 to 1. Where it is rated, being specific counts as a third point."""
        return self.score / 2 if self.specific is None else (self.score + self.specific) / 3


def draw_key(systems: Mapping[str, Sequence[Pair]], *, posts: int | None, seed: int) -> Key:
    """The replies to the first `posts` that all systems answered, shuffled within each post.

    They are normalised, so that spacing cannot give a system away.
    """
    normal = {
        name: [(normalise(p.post), p.emotion, normalise(p.reply)) for p in pairs if p.emotion]
        for name, pairs in systems.items()
    }
    cells = set.intersection(*({row[:2] for row in rows} for rows in normal.values()))
    if not cells:
        raise InputError("no post and emotion is in every file; answer the same posts with each")
    order = dict.fromkeys(row[0] for row in next(iter(normal.values())) if row[:2] in cells)
    places = {post: place for place, post in enumerate(list(order)[:posts])}
    items: dict[str, Item] = {}
    for name, rows in normal.items():
        for row in rows:
            if row[:2] in cells and row[0] in places:
                # The letter keeps a spreadsheet from reading the id as a number.
                identity = f"r{stable_hash(json.dumps(row)) % 16**10:010x}"
                items.setdefault(identity, Item(*row)).systems.append(name)
    shuffled = random.Random(seed).sample(sorted(items), len(items))
    shuffled.sort(key=lambda identity: places[items[identity].post])
    return Key(list(systems), {identity: items[identity] for identity in shuffled})


def write_sheet(key: Key, stream: TextIO, *, separator: str) -> None:
    rows = (
        [name, item.post, item.emotion, item.reply, "", "", ""] for name, item in key.items.items()
    )
    write_rows([COLUMNS, *rows], stream, separator=separator, bom=True)


def read_key(path: Path) -> Key:
    try:
        stored = json.loads(path.read_bytes())
        return Key(stored["systems"], {k: Item(**item) for k, item in stored["items"].items()})
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not a key that `emoreply ratings write` made") from None


def read_sheet(source: str, key: Key, hints: FileHints) -> dict[str, Rating]:
    """The rows that are rated, by id."""
    ratings: dict[str, Rating] = {}
    with located(source):
        for row, rating in _rated_rows(source, hints):
            identity = _cell(row, "id")
            if identity not in key.items:
                raise InputError(f"line {row.line}: the key has no id {identity!r}; name its --key")
            if ratings.setdefault(identity, rating) != rating:
                raise InputError(f"line {row.line}: {identity} is rated twice; keep one row")
    return ratings


def read_rated_pairs(
    source: str, emotions: Sequence[str], hints: FileHints
) -> list[tuple[Pair, Rating]]:
    """The rows that are rated, normalised, each in one of these emotions. They need no id."""
    rated = []
    with located(source):
        for row, rating in _rated_rows(source, hints):
            post, reply = (normalise(str(row.cells.get(name, ""))) for name in ("post", "reply"))
            emotion = find_emotion(parse_label(_cell(row, "emotion")) or "", emotions)
            if not (post and reply and emotion):
                raise InputError(
                    f"line {row.line} needs a post, a reply and one of {', '.join(emotions)}"
                )
            rated.append((Pair(post, reply, emotion), rating))
    return rated


def _rated_rows(source: str, hints: FileHints) -> list[tuple[Row, Rating]]:
    """The column `specific` may be missing, or left empty."""
    rows = list(read_rows(source, hints, []))
    if not any("fits" in row.cells for row in rows):
        raise InputError(f"there is no header; keep the row {','.join(COLUMNS)}")
    rated = [row for row in rows if any(_cell(row, c) for c in ("fits", "shows", "specific"))]
    if not rated:
        raise InputError("no row is rated; put 1 or 0 under fits and shows")
    with_specific = any(_cell(row, "specific") for row in rated)
    return [(row, _rating(row, with_specific=with_specific)) for row in rated]


def _rating(row: Row, *, with_specific: bool) -> Rating:
    """After a 0, the later columns need no answer."""
    score = 1 + _answer(row, "shows") if _answer(row, "fits") else 0
    if not with_specific:
        return Rating(score, None)
    return Rating(score, score == 2 and bool(_answer(row, "specific")))


def _cell(row: Row, column: str) -> str:
    return str(row.cells.get(column, "")).strip().lower()


def _answer(row: Row, column: str) -> int:
    if (cell := _cell(row, column)) not in _ANSWERS:
        raise InputError(f"line {row.line}: {column} must be 1 or 0, not {cell!r}")
    return _ANSWERS[cell]
