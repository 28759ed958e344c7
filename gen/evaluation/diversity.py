"""How varied normalised replies are, and how much of each is copied from its post."""

from collections.abc import Hashable, Sequence

from corpora.records import Pair
from corpora.text.normalise import letters
from corpora.text.tokenizers import Words

_ECHO = 0.9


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


def is_echo(pair: Pair) -> bool:
    """Whether nine in ten of the reply's characters are the post's."""
    reply, post = letters(pair.reply), set(pair.post)
    return bool(reply) and sum(letter in post for letter in reply) >= _ECHO * len(reply)


def template(pair: Pair) -> str:
    """The reply's letters, without each run of two or more characters that the post has too."""
    reply, post = letters(pair.reply), letters(pair.post)
    offered = {post[start : start + 2] for start in range(len(post) - 1)}
    starts = {start for start in range(len(reply) - 1) if reply[start : start + 2] in offered}
    copied = starts | {start + 1 for start in starts}
    return "".join(character for n, character in enumerate(reply) if n not in copied)
