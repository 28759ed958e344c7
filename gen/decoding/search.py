"""Beam search and sampling over batches. They see a model only through `Decoder`.

Rows never affect one another, and a finished row leaves the batch.
Shapes: N requests, A of them still active, K beams, T tokens so far, V vocabulary.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad

from corpora.text.vocabulary import END, PAD

Rule = Callable[[Tensor, Tensor], Tensor]
"""From scores [rows, V] and the replies so far [rows, T] to new scores. It may work in place."""


class Decoder(Protocol):
    """One search's view of a model. Scores are log probabilities, [rows, V]."""

    def start(self) -> Tensor: ...

    def step(self, tokens: Tensor) -> Tensor: ...

    def reorder(self, rows: Tensor) -> None:
        """Keep these rows, in this order. They may repeat."""


class Hypotheses(NamedTuple):
    tokens: Tensor  # [N, max_length + 1]: a reply, END, then padding
    scores: Tensor  # [N]


def beam_search(
    decoder: Decoder,
    rules: Sequence[Rule],
    *,
    max_length: int,
    beam: int,
    length_penalty: float,
    keep: int = 1,
    diversity: float = 0,
) -> Hypotheses:
    """The replies with the best score / length ^ length_penalty, END counted.

    Each request has `keep` of them, which lie together; its best fills any place that is left. In
    choosing beams, all but each one's likeliest continuation lose `diversity` (Li et al., 2016).
    """
    scores = decoder.start()
    found, _ = _begin(scores, len(scores) * keep, max_length)
    best = Hypotheses(*(part.unflatten(0, (-1, keep)) for part in found))
    active = torch.arange(len(scores), device=scores.device)
    replies, totals = best.tokens[:, 0, :0], scores.new_zeros(len(active), 1)  # [A, K]
    for length in range(1, max_length + 2):
        scores = _constrain(scores, replies, rules, max_length)
        totals, parents, tokens = _extend(totals, scores, beam, diversity)
        beams = torch.cat([replies[parents], tokens[..., None]], dim=2)  # [A, K, T]
        if (ended := tokens == END).any():
            finals = (totals / length**length_penalty).masked_fill(~ended, -torch.inf)
            _keep_best(best, active, Hypotheses(beams, finals))

        # Totals only fall, so no reply can end above its total at the longest length.
        upper_bounds = totals / (max_length + 1) ** length_penalty
        alive = (upper_bounds > best.scores[active, -1:]) & ~ended
        if not (going := alive.any(1)).any():
            break
        active, totals = active[going], totals.masked_fill(~alive, -torch.inf)[going]
        replies = beams[alive]
        decoder.reorder(parents[alive])
        scores = decoder.step(replies[:, -1])
    filled = best.scores.isfinite()
    tokens = best.tokens.where(filled[..., None], best.tokens[:, :1])
    return Hypotheses(tokens.flatten(0, 1), best.scores.where(filled, best.scores[:, :1]).flatten())


def _keep_best(best: Hypotheses, active: Tensor, new: Hypotheses) -> None:
    """Merge `new` [A, K] into the `best` [N, keep] of the active requests, in order of score."""
    keep, width = best.tokens.shape[1:]
    padded = pad(new.tokens, (0, width - new.tokens.shape[2]), value=PAD)
    tokens = torch.cat([best.tokens[active], padded], dim=1)
    scores = torch.cat([best.scores[active], new.scores], dim=1)
    scores, order = scores.sort(dim=1, descending=True, stable=True)
    best.scores[active] = scores[:, :keep]
    best.tokens[active] = tokens.take_along_dim(order[:, :keep, None], dim=1)


def sample(
    decoder: Decoder, rules: Sequence[Rule], draws: Tensor, *, temperature: float, top_k: int
) -> Hypotheses:
    """Replies of up to `max_length` tokens, decided by `draws` [N, max_length + 1] in [0, 1).

    With more draws than requests, each request has equally many, which lie together. Those that
    have written the same so far share a branch, and the decoder reads each branch once.
    """
    scores, max_length = decoder.start(), draws.shape[1] - 1
    requests, words = scores.shape
    found, active = _begin(scores, len(draws), max_length)
    found.scores.zero_()
    branches = active // (len(draws) // requests)  # at first, one for each request
    replies = found.tokens[:requests, :0]
    for position in range(max_length + 1):
        scores, candidates = _top(_constrain(scores, replies, rules, max_length), top_k)
        cumulative = (scores / temperature).softmax(1).cumsum(1)[branches]
        picks = (cumulative < draws[active, position, None] * cumulative[:, -1:]).sum(1)
        found.tokens[active, position] = tokens = candidates[branches, picks]
        found.scores[active] += scores[branches, picks]

        going = tokens != END
        if not going.any():
            break
        active = active[going]
        forks, branches = (branches * words + tokens)[going].unique(return_inverse=True)
        parents, last_tokens = forks // words, forks % words
        replies = torch.column_stack([replies[parents], last_tokens])
        decoder.reorder(parents)
        scores = decoder.step(replies[:, -1])
    return found


def _top(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    return scores.topk(min(count, scores.shape[1]))


def _begin(scores: Tensor, rows: int, max_length: int) -> tuple[Hypotheses, Tensor]:
    """Nothing found, and every row active."""
    active = torch.arange(rows, device=scores.device)
    tokens = active.new_full((rows, max_length + 1), PAD)
    return Hypotheses(tokens, scores.new_full(active.shape, -torch.inf)), active


def _constrain(scores: Tensor, replies: Tensor, rules: Sequence[Rule], max_length: int) -> Tensor:
    for rule in rules:
        scores = rule(scores, replies)
    if replies.shape[1] == max_length:
        scores[:, :END] = scores[:, END + 1 :] = -torch.inf
    return scores


def _extend(
    totals: Tensor, scores: Tensor, beam: int, diversity: float
) -> tuple[Tensor, Tensor, Tensor]:
    """Each request's best continuations: their totals, the rows they continue, their tokens.

    `scores` has a row only for each beam that is alive, with a finite total.
    """
    scores, tokens = _top(scores, beam)
    rows = (totals.isfinite().flatten().cumsum(0) - 1).clamp(min=0).view_as(totals)
    candidates = totals[..., None] + scores[rows]
    ranked = candidates.clone()
    ranked[..., 1:] -= diversity
    _, chosen = _top(ranked.flatten(1), beam)
    parents = rows.gather(1, chosen // scores.shape[1])
    totals = candidates.flatten(1).gather(1, chosen)
    return totals, parents, tokens[parents, chosen % scores.shape[1]]
