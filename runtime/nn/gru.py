"""GRU layers over padded batches.

Nothing is packed, which is slow on a CPU. Padding comes last in the direction of reading, so it
never reaches a real position's state.

Shapes: B rows, T positions, I input width, H hidden width, L layers.
"""

from typing import cast

import torch
from torch import Tensor, nn

from runtime.device import to_autocast_dtype
from runtime.nn.linear import linear


class GRU(nn.GRU):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__(input_size, hidden_size, batch_first=True)

    def read(self, inputs: Tensor, state: Tensor | None = None) -> Tensor:
        """[B, T, I], and the state [B, H] before them if it is not 0, to [B, T, H]."""
        if state is None:
            state = inputs.new_zeros(len(inputs), self.hidden_size)
        if not inputs.is_cpu:  # autocast would run cuDNN in float16
            with torch.autocast(inputs.device.type, enabled=False):
                states, _ = self(inputs.float(), state[None].float())
            return to_autocast_dtype(states)
        if torch.is_grad_enabled():
            return self(to_autocast_dtype(inputs), to_autocast_dtype(state[None]))[0]
        return _unroll(inputs, state, *self.parameters())


class GRUCell(nn.GRUCell):
    def read(self, inputs: Tensor, state: Tensor) -> Tensor:
        """As `GRU.read`, for a decoder."""
        return _unroll(inputs, state, self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)


def _unroll(
    inputs: Tensor, state: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Tensor, b_hh: Tensor
) -> Tensor:
    """Torch's GRU on our own `linear`, with the inputs projected for all positions at once."""
    sizes = [2 * state.shape[1], state.shape[1]]
    state, states = to_autocast_dtype(state), []
    for projected in linear(inputs, w_ih, b_ih).unbind(1):
        input_gates, input_new = projected.split(sizes, dim=1)
        state_gates, state_new = linear(state, w_hh, b_hh).split(sizes, dim=1)
        reset, update = (input_gates + state_gates).sigmoid().chunk(2, dim=1)
        new = input_new.addcmul(reset, state_new).tanh()
        state = new.lerp(state, update)
        states.append(state)
    return torch.stack(states, dim=1)


class BiGRU(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.rightward = GRU(input_size, hidden_size)
        self.leftward = GRU(input_size, hidden_size)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[B, T, I] to [B, T, 2H]"""
        leftward = _reversed(self.leftward.read(_reversed(inputs, lengths)), lengths)
        return torch.cat([self.rightward.read(inputs), leftward], dim=2)


class StackedGRU(nn.Module):
    """Layers that are kept apart, so that each gives its state at the end of its reading."""

    def __init__(
        self, input_size: int, hidden_size: int, layers: int, *, bidirectional: bool = False
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            BiGRU(size, hidden_size // 2) if bidirectional else GRU(size, hidden_size)
            for size in [input_size] + [hidden_size] * (layers - 1)
        )

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, list[Tensor]]:
        """[B, T, I] to the top layer's [B, T, H], and L last states of [B, H]."""
        ends = torch.arange(len(inputs), device=inputs.device), lengths - 1
        states, last = inputs, []
        for layer in self.layers:
            if isinstance(layer, BiGRU):
                states = layer(states, lengths)
                rightward, leftward = states.chunk(2, dim=2)
                last.append(torch.cat([rightward[ends], leftward[:, 0]], dim=1))
            else:
                states = cast(GRU, layer).read(states)
                last.append(states[ends])
        return states, last


def _reversed(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Each row's real positions back to front, with its padding still behind them."""
    rows, width = sequences.shape[:2]
    positions = torch.arange(width, device=sequences.device)
    starts = torch.arange(rows, device=sequences.device)[:, None] * width
    mirrored = starts + (lengths[:, None] - 1 - positions) % width
    return sequences.flatten(0, 1).index_select(0, mirrored.flatten()).view(sequences.shape)
