"""Replies that cheat, each in its own way. A sound measure puts them below people's favourites."""

import random
from collections.abc import Sequence
from dataclasses import replace

from benchmarks.data.damage import scrambled
from corpora.records import Pair
from corpora.text.tokenizers import Words
from gen.baselines import SENTENCES


def controls(good: Sequence[Pair]) -> dict[str, list[Pair]]:
    """From normalised replies that suit their posts."""
    rng = random.Random(0)
    posts = list(dict.fromkeys(pair.post for pair in good))
    rng.shuffle(posts)
    other = dict(zip(posts, posts[1:] + posts[:1], strict=True))
    asked = [(post, emotion) for post in posts for emotion in SENTENCES]
    return {
        "replies to other posts": [replace(pair, post=other[pair.post]) for pair in good],
        "scrambled words": [replace(pair, reply=scrambled(pair.reply, rng)) for pair in good],
        "copies of the post": [Pair(post, post, emotion) for post, emotion in asked],
        "a piece of the post, then fixed": [
            Pair(post, f"{max(Words().split(post), key=len)}，{SENTENCES[emotion]}", emotion)
            for post, emotion in asked
        ],
    }
