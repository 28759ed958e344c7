"""Model-written replies in all six emotions, in written/. Its guide.md says how they were written.

posts/  replies to real posts of the catalogue, by their hash, in random order
chat/   replies to model-written chat lines, by theme

A line is a post, the initial of the emotion that suits it best, and the replies in order of id.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.data.hashes import posts_by_hash
from corpora.emotions import EMOTIONS
from corpora.records import Pair

FOLDER = Path(__file__).with_name("written")

_CORPORA = ("stc", "guyu", "nlpcc", "ecg-sentences", "ewect", "ocemotion", "kuakua", "lccc")
_BY_INITIAL = {emotion[0].upper(): emotion for emotion in EMOTIONS}


class Answered(NamedTuple):
    post: str
    best: str
    """The emotion in which a kind friend would answer."""
    replies: dict[str, str]

    def pairs(self) -> list[Pair]:
        return [Pair(self.post, reply, emotion) for emotion, reply in self.replies.items()]


def read(path: Path) -> list[Answered]:
    rows = (line.split("|") for line in path.read_text(encoding="utf-8").splitlines())
    answered = [
        Answered(post, _BY_INITIAL[best], dict(zip(EMOTIONS, replies, strict=True)))
        for post, best, *replies in rows
    ]
    if path.parent.name == "posts":
        return [each._replace(post=_real_posts()[each.post]) for each in answered]
    return answered


def written(kind: str) -> list[Answered]:
    """Of `posts` or of `chat`."""
    return [each for path in sorted(FOLDER.glob(f"{kind}/*.txt")) for each in read(path)]


@cache
def _real_posts() -> dict[str, str]:
    return posts_by_hash(_CORPORA)
