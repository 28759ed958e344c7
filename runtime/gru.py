"""A GRU layer with its gradient written out, which on a CPU takes far fewer operations.

    r, z = sigmoid(a_rz + U_rz h)      n = tanh(a_n + r * U_n h)      h <- (1 - z) n + z h

a is the input's share, which is computed for all positions at once.

Shapes: B rows, T positions, I input width, H hidden width.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from runtime.device import lowered
from runtime.layers import linear, weight_gradient

Reader = Callable[[Tensor, Tensor], Tensor]
"""From inputs [B, T, I] and the state before them [B, H] to states [B, T, H]."""


class GRU(nn.GRU):
    weight_ih_l0: Tensor
    bias_ih_l0: Tensor
    weight_hh_l0: Tensor
    bias_hh_l0: Tensor

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__(input_size, hidden_size, batch_first=True)

    def read(self, inputs: Tensor, state: Tensor | None = None) -> Tensor:
        """[B, T, I], and the state [B, H] before them if it is not 0, to [B, T, H]."""
        if not inputs.is_cpu:  # cuDNN does it in one call, which autocast would make float16
            with torch.autocast(inputs.device.type, enabled=False):
                states, _ = self(inputs.float(), None if state is None else state[None].float())
            return lowered(states)
        shares = linear(inputs, self.weight_ih_l0, self.bias_ih_l0)
        state = shares.new_zeros(len(inputs), self.hidden_size) if state is None else state
        return sweep(shares, state, self.weight_hh_l0, self.bias_hh_l0)


class Cell(nn.GRUCell):
    """The same from a given state, for a decoder that reads a few positions at a time."""

    def reader(self) -> Reader:
        """Its weights are cast once, for all the calls of one pass."""
        weights = self.weight_ih, self.bias_ih, self.weight_hh, self.bias_hh
        weight, bias, *recurrent = map(lowered, weights)
        return lambda inputs, state: sweep(linear(inputs, weight, bias), state, *recurrent)


def sweep(shares: Tensor, state: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """From the inputs' `shares` [B, T, 3H] and the first `state` [B, H] to each state [B, T, H]."""
    state, weight, bias = lowered(state), lowered(weight), lowered(bias)
    if torch.is_grad_enabled():
        return _Sweep.apply(shares, state, weight, bias)
    states = [state := _advance(share, state, weight, bias)[-1] for share in shares.unbind(1)]
    return torch.stack(states, dim=1)


def _advance(share: Tensor, state: Tensor, weight: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
    """r and z, U_n h, n, and the next state."""
    sizes = [2 * state.shape[1], state.shape[1]]
    gates, carried = linear(state, weight, bias).split(sizes, dim=1)
    gate_share, new_share = share.split(sizes, dim=1)
    gates = (gates + gate_share).sigmoid_()
    reset, update = gates.chunk(2, dim=1)
    new = new_share.addcmul(reset, carried).tanh_()
    return gates, carried, new, new.lerp(state, update)


class _Sweep(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, shares: Tensor, state: Tensor, weight: Tensor, bias: Tensor
    ) -> Tensor:
        states, context.steps = [state], []
        for share in shares.unbind(1):
            *inner, state = _advance(share, state, weight, bias)
            states.append(state)
            context.steps.append(inner)
        every = torch.stack(states, dim=1)
        context.save_for_backward(every, weight)
        return every[:, 1:].contiguous()

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        states, weight = context.saved_tensors
        size, transposed = states.shape[2], weight.T
        if weight.dtype == torch.float32:  # or `linear` would copy it so at every step
            transposed = transposed.contiguous()
        of_carried = slopes.new_empty(*slopes.shape[:2], 3 * size)  # the slopes of U h
        of_new = torch.empty_like(slopes)
        slope = None
        for t, (gates, carried, new) in reversed(list(enumerate(context.steps))):
            reset, update = gates.chunk(2, dim=1)
            slope = slopes[:, t] if slope is None else slope.add_(slopes[:, t])
            kept, row = slope * update, of_carried[:, t]
            inner = torch.ops.aten.tanh_backward(slope - kept, new, grad_input=of_new[:, t])
            torch.mul(inner, carried, out=row[:, :size])
            torch.mul(slope, states[:, t] - new, out=row[:, size:-size])
            torch.ops.aten.sigmoid_backward(row[:, :-size], gates, grad_input=row[:, :-size])
            torch.mul(inner, reset, out=row[:, -size:])
            slope = kept.add_(linear(row, transposed))
        of_shares = torch.cat([of_carried[..., :-size], of_new], dim=2)
        return of_shares, slope, weight_gradient(of_carried, states[:, :-1]), of_carried.sum((0, 1))
