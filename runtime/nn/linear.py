"""Torch's linear layer, by a route that makes inference quicker on a CPU.

Torch sends float32 products to MKL, which leaves half of an AMD processor idle. Here the larger
ones go to oneDNN, through two private operators. A torch without those takes the usual route.
"""

import platform

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

_WORTH_ONEDNN = 2_000_000  # multiplications; a call has a cost of its own
_PACKED = WeakIdKeyDictionary()


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if not (_ONEDNN and _suits_onednn(inputs, weight)):
        return nn.functional.linear(inputs, weight, bias)
    outputs = _onednn_linear(inputs.flatten(0, -2), _packed(weight), bias)
    return outputs.unflatten(0, inputs.shape[:-1])


def _suits_onednn(inputs: Tensor, weight: Tensor) -> bool:
    if torch.is_grad_enabled() or inputs.numel() * len(weight) <= _WORTH_ONEDNN:
        return False
    return inputs.is_cpu and inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")


def _packed(weight: Tensor) -> Tensor:
    """In oneDNN's own layout, kept until the weight changes by any route but `.data`."""
    if weight.is_inference() or not torch.is_inference_mode_enabled():
        return weight.contiguous()  # on other strides, oneDNN is 50 times slower
    stamp = weight._version, weight.data_ptr()
    if weight not in _PACKED or _PACKED[weight][0] != stamp:
        _PACKED[weight] = stamp, torch.ops.mkldnn._reorder_linear_weight(weight)
    return _PACKED[weight][1]


def _onednn_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def onednn_works() -> bool:
    """Whether this torch has those operators, with the meaning that we know."""
    if platform.machine() not in ("x86_64", "AMD64"):
        return False
    inputs, weight, bias = torch.eye(2), torch.arange(6.0).view(3, 2), torch.ones(3)
    try:
        layouts = weight, torch.ops.mkldnn._reorder_linear_weight(weight)
        return all(_onednn_linear(inputs, each, bias).equal(weight.T + bias) for each in layouts)
    except (AttributeError, RuntimeError, TypeError):
        return False


_ONEDNN = onednn_works()
