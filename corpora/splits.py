"""Train, dev and test, by hashes that do not depend on row order, spacing or the machine."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from corpora.errors import InputError
from corpora.records import Dialogue, Pair
from corpora.text.normalise import letters, normalise

Item = TypeVar("Item")

FEWEST_POSTS = 3

_HASHES = 2**256


class Splits(NamedTuple, Generic[Item]):
    train: list[Item]
    dev: list[Item]
    test: list[Item]

    def describe(self) -> str:
        return f"{len(self.train):,} train, {len(self.dev):,} dev, {len(self.test):,} test"


def stable_hash(text: str) -> int:
    """The SHA-256 of the text without its white space."""
    return int.from_bytes(hashlib.sha256("".join(text.split()).encode(errors="replace")).digest())


def post_hash(post: str) -> int:
    """The same for normalised posts that differ only in punctuation."""
    return stable_hash(letters(post) or post)


def split_of(hash_value: int) -> str:
    """A tenth of all hashes are test, and a tenth dev."""
    return {0: "test", 1: "dev"}.get(hash_value % 10, "train")


def is_reserved(text: str) -> bool:
    """Whether a normalised text is one of the task's judged posts, which no model trains on."""
    return post_hash(text) >> 192 in _reserved()


@cache
def _reserved() -> frozenset[int]:
    lines = Path(__file__).with_name("reserved.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(int(line, 16) for line in lines if not line.startswith("#"))


def split_pairs(pairs: list[Pair]) -> Splits[Pair]:
    """Normalised pairs, as their file divides them, or else by hash. No held-out post trains."""
    dev, test = ([pair for pair in pairs if pair.split == name] for name in ("dev", "test"))
    if not (dev or test):
        return _split_by_post(pairs)
    held_out = {post_hash(pair.post) for pair in dev + test}
    rest = [pair for pair in pairs if post_hash(pair.post) not in held_out]
    if not rest:
        raise InputError("every post is in dev or test; give some the split train")
    if not dev:
        train, dev, more = _split_by_post(rest)
        return Splits(train + more, dev, test)
    return Splits(rest, dev, test)


def _split_by_post(pairs: list[Pair]) -> Splits[Pair]:
    """The lowest hashes are dev, and the highest are test.

    Each gets 2% of the posts. In a small corpus that grows towards 100 posts, up to 10%.
    """
    hashes = [post_hash(pair.post) for pair in pairs]
    posts = sorted(set(hashes))
    if len(posts) < FEWEST_POSTS:
        raise InputError(
            f"the splits need {FEWEST_POSTS} or more different posts; found {len(posts)}"
        )
    span = int(_HASHES * min(max(100 / len(posts), 0.02), 0.1))
    middle = posts[len(posts) // 2]  # always trains, just as the lowest is always dev
    dev_end = min(max(span, posts[0]), middle - 1)
    test_start = max(min(_HASHES - span, posts[-1]), middle + 1)
    splits = Splits[Pair]([], [], [])
    for pair, value in zip(pairs, hashes, strict=True):
        part = splits.dev if value <= dev_end else splits.train
        (splits.test if value >= test_start else part).append(pair)
    return splits


def split_dialogues(dialogues: Iterable[Dialogue]) -> Splits[Dialogue]:
    """As the corpus comes divided, or else by the hash of the text modulo 10: 0 is test, 1 is dev.

    Of repeats that are split by hash, the last is kept. Nothing that is held out stays in train.
    """
    splits, distinct = Splits[Dialogue]([], [], []), {}
    for turns in dialogues:
        if turns[0].split:
            getattr(splits, turns[0].split).append(turns)
        else:
            distinct[stable_hash("".join(turn.text for turn in turns))] = turns
    for value, turns in distinct.items():
        getattr(splits, split_of(value)).append(turns)

    def as_read(turns: Dialogue) -> tuple[str, ...]:
        return tuple(normalise(turn.text) for turn in turns)

    held_out = set(map(as_read, splits.dev + splits.test))
    return splits._replace(train=[d for d in splits.train if as_read(d) not in held_out])
