"""Multi-hop attention over a post.

    u_j = v . tanh(W q + U h_j + V e)      a = softmax(u)      q <- sum_j a_j h_j + L q

The first q is the decoder's state, and the last is the context. All hops share their weights.

Shapes: B rows, Q queries for each, S post tokens, H hidden, M emotion width.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from runtime.device import lowered
from runtime.layers import Linear


class Source(NamedTuple):
    """What attention reads, computed once for each post and emotion."""

    states: Tensor  # [B, S, H]
    keys: Tensor  # [B, S, H]: 2 (U h + V e)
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
        keys = 2 * self.key(torch.cat([states, emotions], dim=2))
        mask = keys.new_zeros(padding.shape).masked_fill(padding, -torch.inf)
        return Source(states, keys, mask[:, None])

    def forward(self, queries: Tensor, source: Source) -> tuple[Tensor, list[Tensor]]:
        """Queries [B, Q, H] to their contexts [B, Q, H], and each hop's weights [B, Q, S]."""
        v, hops = lowered(self.score.weight[0]), []
        for _ in range(self.hops):
            probes, carried = self.query(queries).chunk(2, dim=2)
            weights = source.mask.add(_Scores.apply(source.keys, probes, v), alpha=2).softmax(2)
            queries = torch.baddbmm(carried, weights, source.states)
            hops.append(weights)
        return queries, hops


class _Scores(torch.autograd.Function):
    """u / 2, but for a constant that softmax ignores: tanh(x) is 2 sigmoid(2x) - 1, and slower.

    The array [B, Q, S, H] is the largest in training. This gradient reads it half as often.
    """

    @staticmethod
    def forward(context: Any, keys: Tensor, probes: Tensor, v: Tensor) -> Tensor:
        matches = keys[:, None].add(probes[:, :, None], alpha=2).sigmoid_()
        context.save_for_backward(matches, v)
        return matches @ v

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        matches, v = context.saved_tensors
        inner = torch.ops.aten.sigmoid_backward(slopes[..., None].expand_as(matches), matches)
        of_v = slopes.flatten() @ matches.flatten(0, 2)
        of_keys, of_probes = _sum_rows(inner.flatten(2)), _sum_rows(inner)
        return of_keys.view_as(matches[:, 0]) * v, of_probes * (2 * v), of_v


def _sum_rows(matrices: Tensor) -> Tensor:
    """As a product, which in bfloat16 is several times as fast as `sum`."""
    rows = matrices.shape[-2]
    return (matrices if rows == 1 else matrices.new_ones(1, rows) @ matrices).squeeze(-2)
