"""The starter corpus. All of it is model-written.

Each file has a theme, and each line a post and its replies in the six emotions, in order of id.
"""

from collections.abc import Iterator
from pathlib import Path

from corpora.emotions import EMOTIONS
from corpora.records import Pair


def starter_pairs() -> Iterator[Pair]:
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            post, *replies = line.split("|")
            for emotion, reply in zip(EMOTIONS, replies, strict=True):
                yield Pair(post, reply, emotion)
