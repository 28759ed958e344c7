"""BERT's layers with adapters, over padded rows that may attend to earlier keys and values.

Only attention sees the padding. Every other operation runs on the real tokens, laid end to end.

Shapes: B rows, T new and U earlier positions, N real new tokens, H hidden width, A heads of D each,
P prefixes of S positions, G the most rows that share a prefix.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from runtime.device import to_autocast_dtype
from runtime.nn.lora import LoRALinear

_EPSILON = 1e-12


def pretrained_norm(weights: Mapping[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.weight"]), _EPSILON)
    norm.load_state_dict({kind: weights[f"{name}.{kind}"] for kind in ("weight", "bias")})
    return norm


def pretrained_linear(weights: Mapping[str, Tensor], *names: str, rank: int) -> LoRALinear:
    """Several layers that read the same input become one."""
    weight = torch.cat([weights[f"{name}.weight"] for name in names])
    return LoRALinear(weight, torch.cat([weights[f"{name}.bias"] for name in names]), rank)


class Cache(NamedTuple):
    keys: Tensor  # [B, A, U, D]
    values: Tensor  # [B, A, U, D]

    def select(self, rows: Tensor) -> "Cache":
        return Cache(*(part.index_select(0, rows) for part in self))


class Sharing(NamedTuple):
    """Rows that follow the same prefix attend to it together, so its cache is never copied."""

    slots: Tensor  # [B]: each row's place among P x G
    group_size: int
    visible: Tensor  # [B, S]

    @classmethod
    def of(cls, prefix_of: Tensor, prefix_mask: Tensor) -> Self:
        counts, order = prefix_of.bincount(), prefix_of.argsort(stable=True)
        place_in_group = order.argsort() - (counts.cumsum(0) - counts)[prefix_of]
        group_size = int(counts.max())
        return cls(prefix_of * group_size + place_in_group, group_size, prefix_mask[prefix_of])

    def matmul(self, rows: Tensor, prefixes: Tensor) -> Tensor:
        """Each row's [B, A, T, X] times its prefix's [P, A, X, Y]: [B, A, T, Y]."""
        grouped = rows.new_zeros(len(prefixes) * self.group_size, *rows.shape[1:])
        grouped = grouped.index_copy_(0, self.slots, rows).unflatten(0, (len(prefixes), -1))
        products = grouped.transpose(1, 2).flatten(2, 3) @ prefixes
        products = products.unflatten(2, (self.group_size, -1)).transpose(1, 2)
        return products.flatten(0, 1).index_select(0, self.slots)


class BertLayer(nn.Module):
    def __init__(
        self, weights: Mapping[str, Tensor], name: str, *, heads: int, rank: int, dropout: float
    ) -> None:
        super().__init__()
        self.heads = heads
        self.dropout = nn.Dropout(dropout)
        qkv = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        self.qkv = pretrained_linear(weights, *qkv, rank=rank)
        self.attention_output = pretrained_linear(
            weights, f"{name}.attention.output.dense", rank=rank
        )
        self.attention_norm = pretrained_norm(weights, f"{name}.attention.output.LayerNorm")
        self.intermediate = pretrained_linear(weights, f"{name}.intermediate.dense", rank=rank)
        self.output = pretrained_linear(weights, f"{name}.output.dense", rank=rank)
        self.output_norm = pretrained_norm(weights, f"{name}.output.LayerNorm")
        self.requires_grad_(rank > 0)

    def read_prefix(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Cache]:
        """The next `states` [N, H] of prefixes that are read both ways. `mask` is [P, S]."""
        queries, cache = self._project(states, mask)
        weights = self._weights(queries @ cache.keys.mT, mask[:, None])
        return self._output(states, weights @ cache.values, mask), cache

    def forward(
        self, states: Tensor, mask: Tensor, past: Cache | None, prefix: Cache, sharing: Sharing
    ) -> tuple[Tensor, Cache]:
        """The next `states` [N, H] of rows that see their prefix and their own past.

        `mask` [B, T] says where the states belong. Padding comes last, where nothing sees it.
        """
        queries, cache = self._project(states, mask)
        if past:
            cache = Cache(*(torch.cat(parts, dim=2) for parts in zip(past, cache, strict=True)))
        (rows, new), total = mask.shape, cache.keys.shape[2]
        causal = mask.new_ones(rows, new, total).tril(total - new)
        visible = torch.cat([sharing.visible[:, None].expand(-1, new, -1), causal], dim=2)
        scores = [sharing.matmul(queries, prefix.keys.mT), queries @ cache.keys.mT]
        on_prefix, on_own = self._weights(torch.cat(scores, 3), visible).tensor_split([-total], 3)
        contexts = sharing.matmul(on_prefix, prefix.values) + on_own @ cache.values
        return self._output(states, contexts, mask), cache

    def _project(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Cache]:
        """The scaled queries [B, A, T, D], and their keys and values."""
        qkv = unflatten(self.qkv(to_autocast_dtype(states)), mask)
        qkv = qkv.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4).contiguous()
        queries, keys, values = qkv.unbind()
        return queries / math.sqrt(queries.shape[3]), Cache(keys, values)

    @staticmethod
    def _weights(scores: Tensor, visible: Tensor) -> Tensor:
        """On a CPU in bfloat16, torch's fused attention takes three times as long to train."""
        return scores.masked_fill(~visible[:, None], -torch.inf).softmax(3)

    def _output(self, states: Tensor, contexts: Tensor, mask: Tensor) -> Tensor:
        contexts = flatten(contexts.transpose(1, 2).flatten(2), mask)
        states = self.attention_norm(states + self.dropout(self.attention_output(contexts)))
        expanded = gelu(self.intermediate(to_autocast_dtype(states)))
        return self.output_norm(states + self.dropout(self.output(expanded)))


def flatten(padded: Tensor, mask: Tensor) -> Tensor:
    """[B, T, H] to [N, H]. Indexing by the mask itself has a far slower gradient."""
    return padded.flatten(0, 1).index_select(0, mask.flatten().nonzero()[:, 0])


def unflatten(states: Tensor, mask: Tensor) -> Tensor:
    """[N, H] to [B, T, H], with 0 at padding."""
    padded = states.new_zeros(mask.numel(), states.shape[1])
    return padded.index_copy_(0, mask.flatten().nonzero()[:, 0], states).unflatten(0, mask.shape)
