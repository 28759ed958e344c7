"""Two ways to reply without a network, which a generator should beat."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer

from corpora.emotions import in_order
from corpora.errors import InputError
from corpora.records import Pair
from corpora.transitions import Transitions
from gen.decoding.obscenity import is_obscene
from gen.inputs import Request
from gen.settings import Decoding

SENTENCES = {
    "like": "真不错，我很喜欢",
    "sadness": "好难过，想哭",
    "disgust": "真恶心，太无语了",
    "anger": "气死我了！",
    "happiness": "哈哈，太开心了",
}


class Fixed:
    """One sentence for each emotion, whatever the post."""

    reads_post_emotion = False

    def __init__(self) -> None:
        self.emotions, self.transitions = list(SENTENCES), Transitions()

    def reply(
        self, requests: Sequence[Request], decoding: Decoding, *, batch_size: int
    ) -> list[str]:
        _refuse_search(decoding)
        return [SENTENCES[request.emotion or ""] for request in requests]


class Retrieval:
    """Of the pairs in the emotion asked for, the reply to the most similar post."""

    reads_post_emotion = False

    def __init__(self, pairs: Sequence[Pair]) -> None:
        """From normalised, labelled pairs."""
        self.emotions = in_order(pair.emotion for pair in pairs)
        self.transitions = Transitions.count(pairs)
        self._pairs = pairs
        self._grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
        self._posts = self._grams.fit_transform(pair.post for pair in pairs)
        self._offers: dict[tuple[str | None, bool], tuple[Any, list[str]]] = {}

    def reply(
        self, requests: Sequence[Request], decoding: Decoding, *, batch_size: int
    ) -> list[str]:
        _refuse_search(decoding)
        replies = [""] * len(requests)
        for emotion in {request.emotion for request in requests}:
            if (emotion, decoding.clean) not in self._offers:
                self._offers[emotion, decoding.clean] = self._gather(emotion, decoding.clean)
            posts, offered = self._offers[emotion, decoding.clean]
            asked = [row for row, request in enumerate(requests) if request.emotion == emotion]
            for start in range(0, len(asked), batch_size):
                rows = asked[start : start + batch_size]
                similarity = self._grams.transform(requests[row].post for row in rows) @ posts
                for row, best in zip(rows, similarity.toarray().argmax(1), strict=True):
                    replies[row] = offered[best]
        return replies

    def _gather(self, emotion: str | None, clean: bool) -> tuple[Any, list[str]]:
        """A column for each post that has a reply on offer, and those replies."""
        rows = [
            row
            for row, pair in enumerate(self._pairs)
            if pair.emotion == emotion and not (clean and is_obscene(pair.reply))
        ]
        if not rows:
            raise InputError(f"every {emotion} reply is obscene; --no-clean allows them")
        return self._posts[rows].T.tocsr(), [self._pairs[row].reply for row in rows]


def _refuse_search(decoding: Decoding) -> None:
    if replace(decoding, clean=True, seed=0) != Decoding():
        raise InputError("a baseline does no search; leave out the decoding flags")
