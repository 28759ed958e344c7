"""Files of tensors, with a checksum: safetensors itself notices only damage to its header."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from corpora.files import write_bytes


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
