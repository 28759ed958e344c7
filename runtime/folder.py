"""A model on disk: one folder of JSON, safetensors and its tokenizer. Loading runs no pickle.

A stranger's folder can neither read outside itself nor use up the memory.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.modules.module import register_module_parameter_registration_hook

from corpora.errors import InputError
from corpora.files import write_bytes, write_json
from corpora.text.tokenizers import Tokenizer, load_tokenizer
from corpora.text.vocabulary import Vocabulary
from runtime.device import pick_device
from runtime.settings import DeviceName, ModelSettings
from runtime.weights import dequantised, read_tensors, write_tensors

FORMAT = 1
DESCRIPTION = "model.json"
VOCABULARIES = "vocabularies.json"
WEIGHTS = "weights.safetensors"

_DAMAGE = (
    OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError,
    SafetensorError,
)  # fmt: skip

Settings = TypeVar("Settings", bound=ModelSettings)
Network = TypeVar("Network", bound=nn.Module)


class StoredModel(ABC, Generic[Settings, Network]):
    """A network together with all that it needs to read and write text."""

    kind: ClassVar[str]
    settings_type: type[Settings]

    def __init__(
        self,
        settings: Settings,
        emotions: list[str],
        tokenizer: Tokenizer,
        vocabularies: dict[str, Vocabulary],
    ) -> None:
        self.settings = settings
        self.emotions = emotions
        self.tokenizer = tokenizer
        self.vocabularies = vocabularies
        self.network = self._build().eval()

    @abstractmethod
    def _build(self) -> Network: ...

    @classmethod
    def load(cls, folder: str | Path, *, device: DeviceName = "auto") -> Self:
        model = cls.load_untrained(Path(folder))
        with refusing_damage(Path(folder)):
            weights, _ = read_tensors(Path(folder) / WEIGHTS)
            model.network.load_state_dict(dequantised(weights))
        model.network.to(pick_device(device))
        return model

    @classmethod
    def load_untrained(cls, folder: Path) -> Self:
        """All but the weights."""
        settings = cls.stored_settings(folder)
        with refusing_damage(folder), _no_larger_than_stored(folder):
            vocabularies = json.loads((folder / VOCABULARIES).read_bytes())
            return cls(
                settings,
                _names(cls._description(folder)["emotions"]),
                cls._load_tokenizer(settings, folder),
                {name: Vocabulary(_names(tokens)) for name, tokens in vocabularies.items()},
            )

    @classmethod
    def _load_tokenizer(cls, settings: Settings, folder: Path) -> Tokenizer:
        return load_tokenizer(settings.tokenizer, folder)

    @classmethod
    def stored_settings(cls, folder: Path) -> Settings:
        with refusing_damage(folder):
            return cls.settings_type(**cls._description(folder)["settings"])

    @classmethod
    def _description(cls, folder: Path) -> dict[str, Any]:
        if not (folder / DESCRIPTION).is_file():
            raise InputError(f"{folder} has no {DESCRIPTION}; name the --out folder of a run")
        for path in folder.iterdir():
            if path.suffix in (".json", ".model", ".safetensors"):
                check_inside(path, folder)
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] != FORMAT:
            raise InputError(
                f"{folder} is in model format {description['format']!r}, and this release reads "
                f"format {FORMAT}; upgrade emoreply"
            )
        if description["kind"] != cls.kind:
            raise InputError(f"{folder} holds a {description['kind']}; name a {cls.kind}'s folder")
        return description

    def save_description(self, folder: Path) -> None:
        """All but the weights, which `save_weights` writes each time that they improve."""
        for name, content in self.tokenizer.files().items():
            write_bytes(folder / name, content)
        tokens = {name: vocabulary.tokens for name, vocabulary in self.vocabularies.items()}
        write_json(folder / VOCABULARIES, tokens, indent=None)
        description = {
            "format": FORMAT,
            "kind": self.kind,
            "emotions": self.emotions,
            "settings": asdict(self.settings),
        }
        write_json(folder / DESCRIPTION, description)


def save_weights(weights: Mapping[str, Tensor], folder: Path) -> None:
    write_tensors(folder / WEIGHTS, weights)


def _names(stored: object) -> list[str]:
    if not isinstance(stored, list) or not all(isinstance(name, str) and name for name in stored):
        raise ValueError("its emotions and tokens must be lists of texts")
    return stored


@contextmanager
def refusing_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{folder} is not a whole model ({cause}); copy it again, or finish its training"
        ) from None


def check_inside(path: Path, folder: Path) -> None:
    """Refuse a link to elsewhere, a pipe or a device."""
    plain = path.is_file() or path.is_dir()
    if not (plain and path.resolve().is_relative_to(folder.resolve())):
        raise InputError(f"{path} is a link out of its folder, or no file; copy the file there")


@contextmanager
def _no_larger_than_stored(folder: Path) -> Iterator[None]:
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
