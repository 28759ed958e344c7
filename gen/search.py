"""Beam search and sampling over batches. They see a model only through `Decoder`.

Rows never affect one another, and a finished row leaves the batch.
Shapes: N requests, A of them still active, K beams, T tokens so far, V vocabulary.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from corpora.vocabulary import END, PAD

Rule = Callable[[Tensor, Tensor], Tensor]
"""From scores [rows, V] and the replies so far [rows, T] to new scores. It may work in place."""


class Decoder(Protocol):
    """One search's view of a model. Scores are log probabilities, [rows, V]."""

    def start(self) -> Tensor: ...

    def step(self, tokens: Tensor) -> Tensor: ...

    def reorder(self, rows: Tensor) -> None:
        """Keep these rows, in this order. They may repeat."""


class Found(NamedTuple):
    tokens: Tensor  # [N, max_length + 1]: a reply, END, then padding
    scores: Tensor  # [N]


def beam_search(
    decoder: Decoder, rules: Sequence[Rule], *, max_length: int, beam: int, length_penalty: float
) -> Found:
    """For each request, the reply with the best score / length ^ length_penalty, END counted."""
    scores = decoder.start()
    best, active, replies = _begin(scores, max_length)
    totals = scores.new_zeros(len(active), 1)  # [A, K]
    for length in range(1, max_length + 2):
        scores = _constrain(scores, replies, rules, max_length)
        totals, parents, tokens = _extend(totals, scores, beam)
        beams = torch.cat([replies[parents], tokens[..., None]], dim=2)  # [A, K, T]

        ended = tokens == END
        finals, winners = (totals / length**length_penalty).masked_fill(~ended, -torch.inf).max(1)
        better = finals > best.scores[active]
        best.scores[active[better]] = finals[better]
        best.tokens[active[better], :length] = beams[better, winners[better]]

        # Totals only fall, so no reply can end above its total at the longest length.
        totals = totals.masked_fill(ended, -torch.inf)
        going = totals.amax(1) / (max_length + 1) ** length_penalty > best.scores[active]
        if not going.any():
            break
        active, totals, replies = active[going], totals[going], beams[going].flatten(0, 1)
        decoder.reorder(parents[going].flatten())
        scores = decoder.step(replies[:, -1])
    return best


def sample(
    decoder: Decoder, rules: Sequence[Rule], draws: Tensor, *, temperature: float, top_k: int
) -> Found:
    """Replies of up to `max_length` tokens, decided by `draws` [N, max_length + 1] in [0, 1)."""
    scores, max_length = decoder.start(), draws.shape[1] - 1
    found, active, replies = _begin(scores, max_length)
    found.scores.zero_()
    for position in range(max_length + 1):
        scores = _constrain(scores, replies, rules, max_length)
        scores, candidates = scores.topk(min(top_k, scores.shape[1]))
        cumulative = (scores / temperature).softmax(1).cumsum(1)
        picks = (cumulative < draws[active, position, None] * cumulative[:, -1:]).sum(1, True)
        found.tokens[active, position] = tokens = candidates.gather(1, picks)[:, 0]
        found.scores[active] += scores.gather(1, picks)[:, 0]

        going = (tokens != END).nonzero()[:, 0]
        if not len(going):
            break
        active = active[going]
        replies = found.tokens[active, : position + 1]
        decoder.reorder(going)
        scores = decoder.step(replies[:, -1])
    return found


def _begin(scores: Tensor, max_length: int) -> tuple[Found, Tensor, Tensor]:
    """Nothing found, every request active, and replies of no tokens."""
    active = torch.arange(len(scores), device=scores.device)
    tokens = active.new_full((len(active), max_length + 1), PAD)
    return Found(tokens, scores.new_full(active.shape, -torch.inf)), active, tokens[:, :0]


def _constrain(scores: Tensor, replies: Tensor, rules: Sequence[Rule], max_length: int) -> Tensor:
    for rule in rules:
        scores = rule(scores, replies)
    if replies.shape[1] == max_length:
        scores[:, :END] = scores[:, END + 1 :] = -torch.inf
    return scores


def _extend(totals: Tensor, scores: Tensor, beam: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each request's best continuations: their totals, the rows they continue, their tokens."""
    requests, width = totals.shape
    scores, tokens = scores.topk(min(beam, scores.shape[1]))
    candidates = (totals.view(-1, 1) + scores).view(requests, -1)
    totals, chosen = candidates.topk(min(beam, candidates.shape[1]))
    first_rows = torch.arange(requests, device=totals.device)[:, None] * width
    parents = first_rows + chosen // scores.shape[1]
    return totals, parents, tokens.view(requests, -1).gather(1, chosen)
