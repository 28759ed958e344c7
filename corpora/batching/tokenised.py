"""Texts that are cut into tokens once, and then counted and encoded as arrays."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from corpora.batching.sequences import Sequences
from corpora.parallel import by_parts
from corpora.text.tokenizers import Tokenizer
from corpora.text.vocabulary import END, Vocabulary


class Tokenised(NamedTuple):
    tokens: list[str]
    """Every different one, in order of first use."""
    texts: Sequences
    """As places in `tokens`."""

    def counts(self) -> Counter[str]:
        return Counter(dict(zip(self.tokens, np.bincount(self.texts.ids).tolist(), strict=True)))

    def encoded(self, vocabulary: Vocabulary, limit: int, *, always_end: bool = True) -> Sequences:
        """Each text's first `limit` ids, and then END, or END only if nothing was cut."""
        cut = self.texts.take(limit=limit).translated(vocabulary.encode(self.tokens))
        return cut.ended(END, always_end or self.texts.lengths <= limit)


def tokenise(tokenizer: Tokenizer, texts: Sequence[str]) -> Tokenised:
    places = defaultdict[str, int](count().__next__)
    parts = by_parts(partial(_tokenise_part, tokenizer), texts)
    joined = Sequences.joined(p.texts.translated([places[t] for t in p.tokens]) for p in parts)
    return Tokenised(list(places), joined)


def _tokenise_part(tokenizer: Tokenizer, texts: Sequence[str]) -> Tokenised:
    places = defaultdict[str, int](count().__next__)
    cut = Sequences.of([[places[token] for token in tokenizer.split(text)] for text in texts])
    return Tokenised(list(places), cut)
