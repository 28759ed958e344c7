"""What a reply may not do, as functions from scores to scores. Shapes: R rows, V vocabulary."""

import torch
from torch import Tensor

from corpora.errors import InputError
from corpora.sequences import Sequences
from corpora.vocabulary import PAD, START, UNK, Vocabulary
from gen.search import Rule

_LOOP = 4  # characters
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


def no_empty_reply(vocabulary: Vocabulary, device: torch.device) -> Rule:
    """A reply opens with something that shows: not END, and not a space."""
    blank = torch.tensor([not token.strip() for token in vocabulary.spellings], device=device)

    def rule(scores: Tensor, replies: Tensor) -> Tensor:
        return scores if replies.shape[1] else scores.masked_fill_(blank, -torch.inf)

    return rule


def no_loops(vocabulary: Vocabulary, device: torch.device) -> Rule:
    """No token may open with a character that makes the last four a repeat of an earlier four.

    That allows 哈哈哈 and 我也是我也是, and no third round. It looks at characters because a search
    would get round a rule on tokens by cutting the same text another way.
    """
    alphabet, table = spelling_table(vocabulary)
    table = table.to(device)

    def rule(scores: Tensor, replies: Tensor) -> Tensor:
        text = table[replies].flatten(1)
        if text.shape[1] < _LOOP:
            return scores
        text = text.gather(1, (text != 0).byte().argsort(dim=1, stable=True))  # padding first
        runs = text.unfold(1, _LOOP, 1)
        repeats = (runs[..., :-1] == text[:, None, 1 - _LOOP :]).all(2)
        rows = repeats.any(1).nonzero()[:, 0]
        banned = torch.zeros(len(rows), 1 + len(alphabet), dtype=torch.bool, device=device)
        banned.scatter_(1, runs[rows, :, -1] * repeats[rows], True)[:, 0] = False
        scores[rows] = scores[rows].masked_fill(banned[:, table[:, 0]], -torch.inf)
        return scores

    return rule


def fewer_repeats(penalty: float) -> Rule:
    def rule(scores: Tensor, replies: Tensor) -> Tensor:
        return scores.scatter_(1, replies, scores.gather(1, replies) - penalty)

    return rule
