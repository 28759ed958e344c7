"""What jieba's dictionary says about the word that a token belongs to.

A model of characters learns from this where a word ends and whether it names a thing, so it can
quote a word that it has never seen.
"""

from bisect import bisect
from collections.abc import Sequence

from corpora.text.dictionary import dictionary
from corpora.text.tokenizers import Words

_KINDS = {  # by the first two letters of a part of speech, or else the first
    "n": 2, "nr": 3, "ns": 4, "nt": 5, "nz": 5, "v": 6, "vn": 7,
    "a": 8, "z": 8, "i": 9, "l": 9, "t": 10,
}  # fmt: skip
_UNLISTED, _GRAMMAR = 0, 1
_BANDS = (500, 10_000)  # of a word's count in the dictionary; rare words are the topical ones
_EDGES = 4  # a token may open its word, close it, do both, or do neither

NO_ROLE = 0
ROLES = 1 + (1 + max(_KINDS.values())) * (1 + len(_BANDS)) * _EDGES


def word_roles(tokens: Sequence[str]) -> list[int]:
    """A number from 1 to `ROLES` - 1 for each token of a text."""
    opening: list[int] = []  # for each letter, the role of a token that starts there and goes on
    closes: list[bool] = []
    for word in Words().split("".join(tokens)):
        role, rest = 1 + _class_of(word) * _EDGES, len(word) - 1
        opening += [role + 2] + [role] * rest
        closes += [False] * rest + [True]
    roles, start = [], 0
    for token in tokens:
        roles.append(opening[start] + closes[start + len(token) - 1])
        start += len(token)
    return roles


def _class_of(word: str) -> int:
    count, part = dictionary().entries.get(word, (0, ""))
    kind = _UNLISTED
    if part:
        kind = _KINDS.get(part[:2]) or _KINDS.get(part[0], _GRAMMAR)
    return kind * (1 + len(_BANDS)) + bisect(_BANDS, count)
