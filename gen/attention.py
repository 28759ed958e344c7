"""Multi-hop attention over a post. Shapes: B rows, S post tokens, H hidden, M emotion width.

    u_j = v . tanh(W q + U h_j + V e)      a = softmax(u)      q <- sum_j a_j h_j + L q

The first q is the decoder's state, and the last is the context. All hops share their weights.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Source(NamedTuple):
    """What attention reads, computed once for each post and emotion."""

    states: Tensor  # [B, S, H]
    keys: Tensor  # [B, S, H]: 2 (U h + V e)
    mask: Tensor  # [B, 1, S]: 0, or minus infinity at padding


class MultiHopAttention(nn.Module):
    def __init__(self, hidden_size: int, emotion_size: int, hops: int) -> None:
        super().__init__()
        self.hops = hops
        self.key = nn.Linear(hidden_size + emotion_size, hidden_size)  # U beside V
        self.query = nn.Linear(hidden_size, 2 * hidden_size, bias=False)  # W above L
        self.score = nn.Linear(hidden_size, 1, bias=False)  # v

    def prepare(self, states: Tensor, emotion: Tensor, padding: Tensor) -> Source:
        emotions = emotion[:, None].expand(-1, states.shape[1], -1)
        keys = 2 * self.key(torch.cat([states, emotions], dim=2))
        mask = keys.new_zeros(padding.shape).masked_fill(padding, -torch.inf)
        return Source(states, keys, mask[:, None])

    def forward(self, query: Tensor, source: Source) -> tuple[Tensor, list[Tensor]]:
        """A query [B, H] to its context [B, H], and each hop's weights [B, 1, S]."""
        query, hops = query[:, None], []
        for _ in range(self.hops):
            probe, carried = self.query(query).chunk(2, dim=2)
            # tanh(x) is 2 sigmoid(2x) - 1, and softmax ignores the 1. Sigmoid is much the faster.
            scores = self.score(source.keys.add(probe, alpha=2).sigmoid_())
            weights = source.mask.add(scores.mT, alpha=2).softmax(2)
            query = torch.baddbmm(carried, weights, source.states)
            hops.append(weights)
        return query[:, 0], hops
