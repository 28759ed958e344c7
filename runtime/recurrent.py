"""GRU layers over padded batches.

Nothing is packed, which is slow on a CPU. Padding comes last in the direction of reading, so it
never reaches a real position's state.

Shapes: B rows, T positions, I input width, H hidden width, L layers.
"""

from typing import cast

import torch
from torch import Tensor, nn

from runtime.device import lowered
from runtime.gru import GRU


class StackedGRU(nn.Module):
    """Layers that are kept apart, so that each gives its state at the end of its reading."""

    def __init__(
        self, input_size: int, hidden_size: int, layers: int, *, two_way: bool = False
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            BiGRU(size, hidden_size // 2) if two_way else GRU(size, hidden_size)
            for size in [input_size] + [hidden_size] * (layers - 1)
        )

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, list[Tensor]]:
        """[B, T, I] to the top layer's [B, T, H], and L last states of [B, H]."""
        ends = torch.arange(len(inputs), device=inputs.device), lengths - 1
        states, last = lowered(inputs), []
        for layer in self.layers:
            if isinstance(layer, BiGRU):
                states = layer(states, lengths)
                rightward, leftward = states.chunk(2, dim=2)
                last.append(torch.cat([rightward[ends], leftward[:, 0]], dim=1))
            else:
                states = cast(GRU, layer).read(states)
                last.append(states[ends])
        return states, last


class BiGRU(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.rightward = GRU(input_size, hidden_size)
        self.leftward = GRU(input_size, hidden_size)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[B, T, I] to [B, T, 2H]"""
        inputs = lowered(inputs)
        leftward = _reversed(self.leftward.read(_reversed(inputs, lengths)), lengths)
        return torch.cat([self.rightward.read(inputs), leftward], dim=2)


def _reversed(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Each row's real positions back to front, with its padding still behind them."""
    rows, width = sequences.shape[:2]
    positions = torch.arange(width, device=sequences.device)
    starts = torch.arange(rows, device=sequences.device)[:, None] * width
    mirrored = starts + (lengths[:, None] - 1 - positions) % width
    return sequences.flatten(0, 1).index_select(0, mirrored.flatten()).view(sequences.shape)
