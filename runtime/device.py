"""Where and in what precision a model computes."""

import os

import torch

from corpora.errors import InputError
from runtime.settings import DeviceName, Precision


def pick_device(name: DeviceName = "auto") -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("this torch sees no CUDA device; use --device cpu")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    local_rank = int(os.environ.get("LOCAL_RANK", 0))  # torchrun's processes may outnumber the GPUs
    return torch.device("cuda", local_rank % torch.cuda.device_count())


def device_of(model: torch.nn.Module) -> torch.device:
    return next(model.parameters()).device


def pick_precision(device: torch.device, precision: Precision) -> Precision:
    """Emulated bfloat16 is slower than float32, so `auto` asks for the real instructions."""
    if precision != "auto":
        return precision
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif hasattr(torch.cpu, "get_capabilities"):
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    else:  # an older torch has only a private call
        native = torch.cpu._is_avx512_bf16_supported()
    return "bfloat16" if native else "float32"


def autocast(device: torch.device, precision: Precision) -> torch.autocast:
    """Matrix products in the given precision. Weights and losses stay float32."""
    enabled = pick_precision(device, precision) == "bfloat16"
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=enabled)


def to_autocast_dtype(tensor: torch.Tensor) -> torch.Tensor:
    """The tensor in the precision of the matrix products, which saves each of them a cast."""
    kind = tensor.device.type
    return tensor.to(torch.get_autocast_dtype(kind)) if torch.is_autocast_enabled(kind) else tensor
