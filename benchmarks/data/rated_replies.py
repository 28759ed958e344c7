"""Model-labelled ratings of a generator's own replies to real Weibo posts.

Each line of rated_replies.tsv has the start of a post's hash, an emotion, and replies behind + if
they were accepted or - if not. The rater accepted a reply that was fluent, made sense as an answer,
and showed the emotion. For half of the posts, it also wrote a reply where it had accepted none.
The posts themselves are not ours to publish.
"""

from functools import cache
from pathlib import Path

from corpora.catalogue.loading import load_utterances
from corpora.records import Pair
from corpora.splits import post_hash
from corpora.text.normalise import normalise
from gen.training.reranker_task import Rating

_CORPORA = ("stc", "guyu", "ecg-sentences")


def short_hash(post: str) -> str:
    return f"{post_hash(post):064x}"[:10]


@cache
def ratings() -> list[Rating]:
    texts = sorted({normalise(row.text) for name in _CORPORA for row in load_utterances(name)})
    posts = {short_hash(text): text for text in texts}
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return [
        (Pair(posts[key], reply[1:], emotion), reply[0] == "+")
        for key, emotion, *replies in (line.split("\t") for line in lines)
        for reply in replies
    ]
