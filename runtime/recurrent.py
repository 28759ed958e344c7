"""GRU layers over padded batches.

Nothing is packed, which is slow on a CPU. Padding comes last in the direction of reading, so it
never reaches a real position's state.

Shapes: B rows, T positions, I input width, H hidden width, L layers.
"""

import torch
from torch import Tensor, nn

from runtime.device import lowered


class StackedGRU(nn.Module):
    """Layers that are kept apart, so that each gives its state at the end of its reading."""

    def __init__(
        self, input_size: int, hidden_size: int, layers: int, *, two_way: bool = False
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            BiGRU(size, hidden_size // 2)
            if two_way
            else nn.GRU(size, hidden_size, batch_first=True)
            for size in [input_size] + [hidden_size] * (layers - 1)
        )

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, list[Tensor]]:
        """[B, T, I] to the top layer's [B, T, H], and L last states of [B, H]."""
        ends = torch.arange(len(inputs), device=inputs.device), lengths - 1
        states, last = lowered(inputs), []
        for layer in self.layers:
            if isinstance(layer, BiGRU):
                states = lowered(layer(states, lengths))
                rightward, leftward = states.chunk(2, dim=2)
                last.append(torch.cat([rightward[ends], leftward[:, 0]], dim=1))
            else:
                states = lowered(layer(states)[0])
                last.append(states[ends])
        return states, last


class BiGRU(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.rightward = nn.GRU(input_size, hidden_size, batch_first=True)
        self.leftward = nn.GRU(input_size, hidden_size, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[B, T, I] to [B, T, 2H]"""
        inputs = lowered(inputs)
        leftward = _reversed(self.leftward(_reversed(inputs, lengths))[0], lengths)
        return torch.cat([self.rightward(inputs)[0], leftward], dim=2)


def _reversed(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Each row's real positions back to front, with its padding still behind them."""
    rows, width = sequences.shape[:2]
    positions = torch.arange(width, device=sequences.device)
    starts = torch.arange(rows, device=sequences.device)[:, None] * width
    mirrored = starts + (lengths[:, None] - 1 - positions) % width
    return sequences.flatten(0, 1).index_select(0, mirrored.flatten()).view(sequences.shape)
