"""Texts that are damaged on purpose, to train and to check the fluency scorer."""

import random

from corpora.text.tokenizers import Words


def scrambled(text: str, rng: random.Random) -> str:
    words = Words().split(text)
    return "".join(rng.sample(words, len(words)))


def damaged(text: str, other: str, rng: random.Random) -> str:
    """As a weak generator would: out of order, spliced, stuttering, or with a gap or a stray."""
    cut, join = rng.randrange(1, len(text)), rng.randrange(1, len(other))
    stray = other[join - 1 : join + rng.randrange(1, 4)]
    return rng.choice(
        [
            scrambled(text, rng),
            scrambled(text, rng),
            text[:cut] + other[join:],
            text[:cut] + stray + text[cut + rng.randrange(3) :],
            text[: cut - 1] + text[cut + 1 :],
            text[:cut] + text[max(cut - rng.randrange(2, 5), 0) :],
        ]
    )
