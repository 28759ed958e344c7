"""Requests and pairs cut into tokens, before any vocabulary numbers them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from corpora.batching.sequences import Indices, Sequences
from corpora.batching.tokenised import Tokenised, tokenise
from corpora.parallel import by_parts
from corpora.records import Pair
from corpora.text.tokenizers import Tokenizer, learn_tokenizer
from corpora.text.word_roles import word_roles
from gen.inputs import Request
from gen.settings import GeneratorSettings


class TokenisedRequests(NamedTuple):
    posts: Tokenised
    """Each different one once, as are their `roles`."""
    roles: Sequences
    post_of: Indices
    emotions: list[str | None]
    post_emotions: list[str | None]

    @classmethod
    def of(
        cls, requests: Sequence[Request | Pair], settings: GeneratorSettings, tokenizer: Tokenizer
    ) -> Self:
        rows: dict[str, int] = {}
        post_of = np.array([rows.setdefault(each.post, len(rows)) for each in requests], np.int64)
        posts, roles = list(rows), Sequences.of([[]] * len(rows))
        if settings.word_roles:
            read = partial(_roles_of_texts, tokenizer, settings.max_post_length)
            roles = Sequences.joined(by_parts(read, posts))
        emotions = [each.emotion for each in requests], [each.post_emotion for each in requests]
        return cls(tokenise(tokenizer, posts), roles, post_of, *emotions)


class TokenisedPairs(NamedTuple):
    tokenizer: Tokenizer
    requests: TokenisedRequests
    replies: Tokenised

    @classmethod
    def of(
        cls, pairs: Sequence[Pair], settings: GeneratorSettings, tokenizer: Tokenizer | None = None
    ) -> Self:
        """Without a tokenizer, one is learned from these pairs."""
        replies = [pair.reply for pair in pairs]
        if tokenizer is None:
            texts = list(dict.fromkeys([pair.post for pair in pairs] + replies))
            tokenizer = learn_tokenizer(settings.tokenizer, texts, subwords=settings.subwords)
        requests = TokenisedRequests.of(pairs, settings, tokenizer)
        return cls(tokenizer, requests, tokenise(tokenizer, replies))


def _roles_of_texts(tokenizer: Tokenizer, limit: int, texts: Sequence[str]) -> Sequences:
    return Sequences.of([word_roles(tokenizer.split(text)[:limit]) for text in texts])
