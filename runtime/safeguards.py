"""What keeps a stranger's model folder from reading outside itself, or using up the memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torch import Tensor
from torch.nn.modules.module import register_module_parameter_registration_hook

from corpora.errors import InputError


def check_self_contained(folder: Path) -> None:
    """Of the files that loading may read, none is a link to elsewhere, a pipe or a device."""
    for path in folder.iterdir():
        read = path.suffix in (".json", ".model", ".safetensors") or path.name == "critic"
        plain = path.is_file() or path.is_dir()
        if read and not (plain and path.resolve().is_relative_to(folder.resolve())):
            raise InputError(f"{path} is a link out of its folder, or no file; copy the file there")


@contextmanager
def no_larger_than_stored(folder: Path) -> Iterator[None]:
    """Refuse to build more weights than the folder's files have bytes.

    Torch registers a weight before it fills it, and until then the memory is only promised.
    """
    room = sum(path.stat().st_size for path in folder.glob("*.safetensors"))

    def count(_: object, name: str, weight: Tensor | None) -> None:
        nonlocal room
        room -= 0 if weight is None else max(weight.numel(), 1)
        if room < 0:
            raise ValueError("its settings ask for more weights than it holds")

    with register_module_parameter_registration_hook(count):
        yield
