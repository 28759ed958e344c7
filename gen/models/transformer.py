"""BERT's layers with adapters, over padded rows that may attend to earlier keys and values.

Only attention sees the padding. Every other operation runs on the real tokens, laid end to end.

Shapes: B rows, T new and P earlier positions, N real new tokens, H hidden width, A heads of D each.
"""

import math
from collections.abc import Mapping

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

    def forward(
        self, states: Tensor, mask: Tensor, past: Tensor | None, visible: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The new `states` [N, H], and all keys and values so far, [B, P + T, 2H].

        `mask` [B, T] says where the states belong, and `visible` [B, T, P + T] what each sees.
        """
        size = states.shape[1]
        qkv = unflatten(self.qkv(to_autocast_dtype(states)), mask)
        queries, cache = qkv.split([size, 2 * size], dim=2)
        if past is not None:
            cache = torch.cat([past, cache], dim=1)
        queries, keys, values = map(self._split_heads, (queries, *cache.chunk(2, dim=2)))
        # On a CPU in bfloat16, torch's fused attention takes three times as long to train.
        scores = queries @ keys.mT / math.sqrt(keys.shape[3])
        contexts = scores.masked_fill(~visible[:, None], -torch.inf).softmax(3) @ values
        contexts = flatten(contexts.transpose(1, 2).flatten(2), mask)

        states = self.attention_norm(states + self.dropout(self.attention_output(contexts)))
        expanded = gelu(self.intermediate(to_autocast_dtype(states)))
        return self.output_norm(states + self.dropout(self.output(expanded))), cache

    def _split_heads(self, vectors: Tensor) -> Tensor:
        """[B, T, H] to [B, A, T, D]"""
        return vectors.unflatten(2, (self.heads, -1)).transpose(1, 2)


def flatten(padded: Tensor, mask: Tensor) -> Tensor:
    """[B, T, H] to [N, H]. Indexing by the mask itself has a far slower gradient."""
    return padded.flatten(0, 1).index_select(0, mask.flatten().nonzero()[:, 0])


def unflatten(states: Tensor, mask: Tensor) -> Tensor:
    """[N, H] to [B, T, H], with 0 at padding."""
    padded = states.new_zeros(mask.numel(), states.shape[1])
    return padded.index_copy_(0, mask.flatten().nonzero()[:, 0], states).unflatten(0, mask.shape)
