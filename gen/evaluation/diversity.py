"""How varied a set of normalised replies is."""

from collections.abc import Hashable, Sequence

from corpora.tokenizers import Words


def distinct_share(items: Sequence[Hashable]) -> float:
    return len(set(items)) / len(items) if items else 0.0


def distinct_ngrams(replies: Sequence[str], *orders: int) -> list[float]:
    """Distinct-n (Li et al., 2016) over jieba's words, whichever tokens wrote the replies."""
    words = {reply: Words().split(reply) for reply in set(replies)}
    return [
        distinct_share([ngram for reply in replies for ngram in _ngrams(words[reply], n)])
        for n in orders
    ]


def _ngrams(words: list[str], n: int) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + n]) for start in range(len(words) - n + 1)]
