"""What a reply may not do, as functions from scores to scores. Shapes: R rows, V vocabulary."""

import re

import torch
from torch import Tensor

from corpora.batching.sequences import Sequences
from corpora.errors import InputError
from corpora.text.vocabulary import PAD, START, UNK, Vocabulary

_LOOP = 4  # characters
_PART_OF_A_WORD = re.compile("[a-z0-9]")
_LARGEST_TABLE = 10**8


def spelling_table(vocabulary: Vocabulary) -> tuple[dict[str, int], Tensor]:
    """Characters numbered from 1, and the tokens spelt in them: [V, widest], padded with 0."""
    if len(vocabulary) * max(map(len, vocabulary.spellings)) > _LARGEST_TABLE:
        raise InputError("this model has a token thousands of characters long; train it without")
    alphabet = {c: n for n, c in enumerate(dict.fromkeys("".join(vocabulary.tokens)), 1)}
    spellings = Sequences.of([[alphabet[c] for c in token] for token in vocabulary.spellings])
    return alphabet, spellings.padded()


def no_special_tokens(scores: Tensor, replies: Tensor) -> Tensor:
    scores[:, [PAD, UNK, START]] = -torch.inf
    return scores


class NoEmptyReply:
    """A reply opens with something that shows: not END, and not a space."""

    def __init__(self, vocabulary: Vocabulary, device: torch.device) -> None:
        blank = [not token.strip() for token in vocabulary.spellings]
        self._blank = torch.tensor(blank, device=device)

    def __call__(self, scores: Tensor, replies: Tensor) -> Tensor:
        return scores if replies.shape[1] else scores.masked_fill_(self._blank, -torch.inf)


class NoLoops:
    """No token may open with a character that makes the last four a repeat of an earlier four.

    That allows 哈哈哈 and 我也是我也是, and no third round. It looks at characters because a search
    would get round a rule on tokens by cutting the same text another way.
    """

    def __init__(self, vocabulary: Vocabulary, device: torch.device) -> None:
        alphabet, spellings = spelling_table(vocabulary)
        self._characters, self._spellings = 1 + len(alphabet), spellings.to(device)

    def __call__(self, scores: Tensor, replies: Tensor) -> Tensor:
        text = self._spellings[replies].flatten(1)
        if text.shape[1] < _LOOP:
            return scores
        padding_first = (text != 0).byte().argsort(dim=1, stable=True)
        ngrams = text.gather(1, padding_first).unfold(1, _LOOP, 1)  # [R, n-grams, _LOOP]
        latest = ngrams[:, -1:, 1:]  # which the next character would complete
        repeats = (ngrams[..., :-1] == latest).all(2)
        rows = repeats.any(1).nonzero()[:, 0]
        banned = repeats.new_zeros(len(rows), self._characters)
        banned.scatter_(1, ngrams[rows, :, -1] * repeats[rows], True)
        banned[:, 0] = False  # no character
        scores[rows] = scores[rows].masked_fill(banned[:, self._spellings[:, 0]], -torch.inf)
        return scores


class Repeats:
    """A lone Latin letter or digit is only part of a word, such as app or 100, and may repeat."""

    def __init__(self, vocabulary: Vocabulary, device: torch.device) -> None:
        counted = [not _PART_OF_A_WORD.fullmatch(token) for token in vocabulary.spellings]
        self._counted = torch.tensor(counted, device=device)

    def penalise(self, penalty: float, scores: Tensor, replies: Tensor) -> Tensor:
        lowered = scores.gather(1, replies) - penalty * self._counted[replies]
        return scores.scatter_(1, replies, lowered)
