"""Model-labelled ratings of a generator's own replies to real Weibo posts.

Each line of rated_replies.tsv has the start of a post's hash, an emotion, and replies behind + if
they were accepted or - if not. The rater accepted a reply that was fluent, made sense as an answer,
and showed the emotion. For half of the posts, it also wrote a reply where it had accepted none.
The posts themselves are not ours to publish.
"""

from functools import cache
from pathlib import Path

from benchmarks.data.hashes import posts_by_hash
from corpora.records import Pair
from gen.training.reranker_task import RatedPair

_CORPORA = ("stc", "guyu", "ecg-sentences")


@cache
def ratings() -> list[RatedPair]:
    posts = posts_by_hash(_CORPORA)
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return [
        RatedPair(Pair(posts[key], reply[1:], emotion), reply[0] == "+")
        for key, emotion, *replies in (line.split("\t") for line in lines)
        for reply in replies
    ]
