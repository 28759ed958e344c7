"""BLEU against all the reference replies to the same post in the same emotion."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from sacrebleu.metrics.bleu import BLEU

from corpora.records import Pair
from corpora.text.normalise import normalise


class Bleu(NamedTuple):
    score: float
    covered: int
    """The replies that had a reference. The others are left out of the score."""
    signature: str


class References:
    """A missing emotion, on a reply or on a reference, matches any."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._by_post: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
        for pair in pairs:
            if reply := normalise(pair.reply):
                self._by_post[_key(normalise(pair.post))].append((reply, pair.emotion))

    def bleu(self, replies: Sequence[Pair]) -> Bleu | None:
        """The score of normalised `replies`, or None if none of them has a reference."""
        covered = [(pair.reply, found) for pair in replies if (found := self._of(pair))]
        if not covered:
            return None
        hypotheses, references = zip(*covered, strict=True)
        # Effective order matters only if no reply has four characters, when BLEU would be 0.
        metric = BLEU(tokenize="zh", effective_order=True)
        result = metric.corpus_score(hypotheses, list(zip_longest(*references)))
        return Bleu(min(result.score, 100.0), len(covered), str(metric.get_signature()))

    def _of(self, pair: Pair) -> list[str]:
        return [
            reply
            for reply, emotion in self._by_post.get(_key(pair.post), [])
            if emotion == pair.emotion or None in (emotion, pair.emotion)
        ]


def _key(post: str) -> str:
    return post.replace(" ", "")  # spacing by character cannot keep English words apart
