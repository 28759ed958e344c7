"""Torch's linear layer and dropout, by routes that are quicker on a CPU.

Torch sends float32 products to MKL, which leaves half of an AMD processor idle, and bfloat16 ones
to oneDNN. Here the larger float32 ones go to oneDNN too.
"""

import platform
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

from runtime.device import lowered

_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
_WORTH_ONEDNN = 2_000_000  # multiplications; a call has a cost of its own
_PACKED = WeakIdKeyDictionary()
_LEVELS = 2**16


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    inputs, rows = lowered(inputs), inputs.shape[:-1].numel()
    ready = inputs.dtype != torch.float32 and not _spare(rows)
    if ready or not _suits_onednn(inputs, len(weight)):
        return nn.functional.linear(inputs, weight, bias)
    flat = _rounded(inputs.flatten(0, -2))
    if flat.dtype != torch.float32:
        outputs = nn.functional.linear(flat, weight, bias)
    elif torch.is_grad_enabled():
        outputs = _Linear.apply(flat, weight, bias)
    else:
        outputs = _product(flat, weight, bias)
    return (outputs[:rows] if rows < len(flat) else outputs).unflatten(0, inputs.shape[:-1])


def _product(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    lasting = isinstance(weight, nn.Parameter) and not weight.is_inference()
    if lasting and torch.is_inference_mode_enabled():
        weight = _packed(weight)
    else:  # on other strides, oneDNN falls back on a loop that is 50 times slower
        weight = weight.contiguous()
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def _packed(weight: Tensor) -> Tensor:
    """In oneDNN's own layout, kept until the weight changes by any route but `.data`."""
    stamp = weight._version, weight.data_ptr()
    if weight not in _PACKED or _PACKED[weight][0] != stamp:
        _PACKED[weight] = stamp, torch.ops.mkldnn._reorder_linear_weight(weight)
    return _PACKED[weight][1]


def weight_gradient(slope: Tensor, inputs: Tensor) -> Tensor:
    """That of a linear layer, from the `slope` of its outputs."""
    slope, inputs = slope.flatten(0, -2), inputs.flatten(0, -2)
    if not _suits_onednn(slope, inputs.shape[1]):
        return slope.T @ inputs
    slope, inputs = _rounded(slope), _rounded(inputs)
    return _product(slope.T, inputs.T) if slope.dtype == torch.float32 else slope.T @ inputs


def _suits_onednn(inputs: Tensor, outputs: int) -> bool:
    large = inputs.numel() * outputs > _WORTH_ONEDNN
    return large and _ONEDNN and inputs.is_cpu and inputs.dtype != torch.float64


def _rounded(rows: Tensor) -> Tensor:
    """With rows of 0 up to one of a few counts, since oneDNN compiles a kernel for each shape."""
    spare = _spare(len(rows))
    return torch.cat([rows, rows.new_zeros(spare, rows.shape[1])]) if spare else rows


def _spare(rows: int) -> int:
    return -rows % (1 << max(rows.bit_length() - 4, 0))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(inputs, weight)
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor | None, ...]:
        (inputs, weight), wanted = context.saved_tensors, context.needs_input_grad
        return (
            _product(slope, weight.T) if wanted[0] else None,
            _product(slope.T, inputs.T) if wanted[1] else None,
            slope.sum(0) if wanted[2] else None,
        )


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


class Dropout(nn.Dropout):
    """Each random number decides four units, since drawing them is most of dropout's cost."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and self.p and inputs.is_cpu):
            return super().forward(inputs)
        noise = torch.empty(inputs.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        levels = noise.view(torch.int16)[: inputs.numel()].view(inputs.shape)
        kept = (levels >= int((self.p - 0.5) * _LEVELS)).view(torch.uint8).to(inputs.dtype)
        return inputs * kept.div_(1 - self.p)
