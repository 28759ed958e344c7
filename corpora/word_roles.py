"""What jieba's dictionary says about the word that a token belongs to.

A model of characters learns from this where a word ends and whether it names a thing, so it can
quote a word that it has never seen.
"""

from bisect import bisect
from collections.abc import Sequence
from functools import cache

from corpora.sequences import Sequences
from corpora.tokenizers import Tokenizer, Words, jieba_dictionary

_KINDS = {  # by the first two letters of a part of speech, or else the first
    "n": 2, "nr": 3, "ns": 4, "nt": 5, "nz": 5, "v": 6, "vn": 7,
    "a": 8, "z": 8, "i": 9, "l": 9, "t": 10,
}  # fmt: skip
_UNLISTED, _GRAMMAR = 0, 1
_BANDS = (500, 10_000)  # of a word's count in the dictionary; rare words are the topical ones
_EDGES = 4  # a token may open its word, close it, do both, or do neither

NO_ROLE = 0
ROLES = 1 + (1 + max(_KINDS.values())) * (1 + len(_BANDS)) * _EDGES


def roles_of_texts(tokenizer: Tokenizer, limit: int, texts: Sequence[str]) -> Sequences:
    return Sequences.of([word_roles(tokenizer.split(text)[:limit]) for text in texts])


def word_roles(tokens: Sequence[str]) -> list[int]:
    """A number from 1 to `ROLES` - 1 for each token of a text."""
    letters = [
        (_class_of(word), place == 0, place == len(word) - 1)
        for word in Words().split("".join(tokens))
        for place in range(len(word))
    ]
    roles, start = [], 0
    for token in tokens:
        (word_class, opens, _), (*_, closes) = letters[start], letters[start + len(token) - 1]
        roles.append(1 + word_class * _EDGES + 2 * opens + closes)
        start += len(token)
    return roles


def _class_of(word: str) -> int:
    kind, count = _UNLISTED, "0"
    if entry := _entries().get(word):
        count, part = entry.split()
        kind = _KINDS.get(part[:2]) or _KINDS.get(part[0], _GRAMMAR)
    return kind * (1 + len(_BANDS)) + bisect(_BANDS, int(count))


@cache
def _entries() -> dict[str, str]:
    with jieba_dictionary() as stream:
        return dict(line.split(" ", 1) for line in stream.read().decode().splitlines())
