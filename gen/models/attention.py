"""Multi-hop attention over a post.

    u_j = v . tanh(W q + U h_j + V e)      a = softmax(u)      q <- sum_j a_j h_j + L q

The first q is the decoder's state, and the last is the context. All hops share their weights.

Shapes: B rows, Q queries for each, S post tokens, H hidden, M emotion width.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from runtime.nn.linear import Linear


class Source(NamedTuple):
    """What attention reads, computed once for each post and emotion."""

    states: Tensor  # [B, S, H]
    keys: Tensor  # [B, S, H]: U h + V e
    mask: Tensor  # [B, 1, S]: 0, or minus infinity at padding


class MultiHopAttention(nn.Module):
    def __init__(self, hidden_size: int, emotion_size: int, hops: int) -> None:
        super().__init__()
        self.hops = hops
        self.key = Linear(hidden_size + emotion_size, hidden_size)  # U beside V
        self.query = Linear(hidden_size, 2 * hidden_size, bias=False)  # W above L
        self.score = nn.Linear(hidden_size, 1, bias=False)  # v

    def prepare(self, states: Tensor, emotion: Tensor, padding: Tensor) -> Source:
        emotions = emotion[:, None].expand(-1, states.shape[1], -1)
        keys = self.key(torch.cat([states, emotions], dim=2))
        mask = keys.new_zeros(padding.shape).masked_fill(padding, -torch.inf)
        return Source(states, keys, mask[:, None])

    def forward(self, queries: Tensor, source: Source) -> tuple[Tensor, list[Tensor]]:
        """Queries [B, Q, H] to their contexts [B, Q, H], and each hop's weights [B, Q, S]."""
        v, hops = self.score.weight[0], []
        for _ in range(self.hops):
            projected, carried = self.query(queries).chunk(2, dim=2)
            scores = (source.keys[:, None] + projected[:, :, None]).tanh_() @ v
            weights = (scores + source.mask).softmax(2)
            queries = torch.baddbmm(carried, weights, source.states)
            hops.append(weights)
        return queries, hops
