"""Files of tensors, with a checksum: safetensors itself notices only damage to its header."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from corpora.files import write_bytes

_SCALES = "/scales"


def write_tensors(
    path: Path, tensors: Mapping[str, Tensor], metadata: dict[str, str] | None = None
) -> None:
    on_cpu = {name: tensor.cpu() for name, tensor in tensors.items()}
    write_bytes(path, save(on_cpu, (metadata or {}) | {"crc32": checksum(on_cpu)}))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """The tensors and metadata. A file without a checksum is checked only for NaN and infinity."""
    with safe_open(path, "pt") as file:
        names, metadata = file.keys(), file.metadata() or {}
        tensors = {name: file.get_tensor(name) for name in names}
    if "crc32" in metadata and metadata["crc32"] != checksum(tensors):
        raise ValueError(f"{path.name} does not match its checksum")
    if not all(tensor.sum(dtype=torch.float32).isfinite() for tensor in tensors.values()):
        raise ValueError(f"{path.name} holds NaN or infinity")
    return tensors, metadata


def checksum(tensors: Mapping[str, Tensor]) -> str:
    crc = 0
    for name in sorted(tensors):
        content = tensors[name].flatten().view(torch.uint8).numpy()
        crc = zlib.crc32(content.data, crc)
    return f"{crc:08x}"


def quantised(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """A quarter of the size: each matrix in int8, with a scale for each of its rows."""
    stored = dict(weights)
    for name, weight in weights.items():
        if weight.dim() == 2 and weight.numel():
            scales = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name], stored[name + _SCALES] = (weight / scales).round().char(), scales
    return stored


def dequantised(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * stored[name + _SCALES] if name + _SCALES in stored else tensor
        for name, tensor in stored.items()
        if not name.endswith(_SCALES)
    }
