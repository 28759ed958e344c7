"""Readers for published corpora of posts and replies."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from corpora.emotions import parse_label
from corpora.formats.readers import read_pairs, read_parallel
from corpora.records import Pair
from corpora.splits import stable_hash

_RATED_DEV_POSTS = 99


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _lines(path: Path) -> list[str]:
    return _text(path).removesuffix("\n").split("\n")


def _plain(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Without the splits of small samples, since the corpora are split together."""
    return (Pair(pair.post, pair.reply) for pair in pairs)


def _tab_separated(path: Path, *, turns: int) -> Iterator[Pair]:
    """Their quotation marks are bare, and some have further columns."""
    dialogues = (line.split("\t")[:turns] for line in _lines(path))
    return (Pair(post, reply) for dialogue in dialogues for post, reply in pairwise(dialogue))


def lccc(folder: Path) -> Iterator[Pair]:
    for name in ("LCCC-base_test.json", "LCCC-base_valid.jsonl", "toy_data.json"):
        yield from _plain(read_pairs(folder / name, explain=False))
    for name in ("toy_train.txt", "toy_valid.txt"):
        yield from _tab_separated(folder / name, turns=2)


def chitchat(folder: Path) -> Iterator[Pair]:
    return _plain(read_pairs(folder / "train0.txt", explain=False))


def stc(folder: Path) -> Iterator[Pair]:
    posts, replies = (folder / f"stc_weibo_train_{side}_1" for side in ("post", "response"))
    return _plain(read_parallel(posts, replies))


def guyu(folder: Path) -> Iterator[Pair]:
    return _tab_separated(folder / "dev.txt", turns=2)


def restoration(folder: Path) -> Iterator[Pair]:
    for name in ("valid.txt", "test.txt"):
        yield from _tab_separated(folder / name, turns=6)


def kuakua(folder: Path) -> Iterator[Pair]:
    # Popular replies come first, so that they survive a cap on the replies to one post.
    for topic in json.loads(_text(folder / "content_list.json")):
        for reply in topic["popular_list"] + topic["comment_list"]:
            yield Pair(topic["info"]["title"], reply)
    for topic in map(json.loads, _lines(folder / "kuakua.txt")):
        for reply in topic["replies"]:
            yield Pair(topic["title"], reply["content"])


def ecg_rated(folder: Path) -> list[Pair]:
    columns = (_lines(folder / f"dev_{name}.tsv") for name in ("Post", "Response", "Emo"))
    return [
        Pair(post, reply, parse_label(label)) for post, reply, label in zip(*columns, strict=True)
    ]


def ecg_rated_half(folder: Path, *, dev: bool) -> list[Pair]:
    """In order of their hash, the first 99 posts are dev and the other 100 are test."""
    pairs = sorted(ecg_rated(folder), key=lambda pair: stable_hash(pair.post))
    last_of_dev = sorted({stable_hash(pair.post) for pair in pairs})[_RATED_DEV_POSTS - 1]
    return [pair for pair in pairs if (stable_hash(pair.post) <= last_of_dev) == dev]
