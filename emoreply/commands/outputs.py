"""No command writes over what it reads, over a model, or twice to one file."""

from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from corpora.catalogue.downloads import published_files
from corpora.errors import InputError
from corpora.files import STANDARD_STREAM, is_same_file

_OF_A_MODEL = (
    "*.safetensors", "*.model", "model.json", "vocabularies.json", "transitions.json",
    "pieces.json", "encoder.json", "run.json", "dev.jsonl", "test.jsonl",
)  # fmt: skip


def check_outputs(outputs: Iterable[str | Path | None], inputs: Iterable[str | None]) -> None:
    """Before any work. An input may be a --model, such as retrieval:FILE."""
    paths = [Path(name).resolve() for name in outputs if name and name != STANDARD_STREAM]
    paths = [path for path in paths if path.is_file() or not path.exists()]  # unlike /dev/null
    sources: list[str | Path] = [name.removeprefix("retrieval:") for name in inputs if name]
    sources += published_files()
    for path in paths:
        if any(is_same_file(name, path) for name in sources):
            raise InputError(f"{path} is also an input; give the output another name")
        if path.with_name("model.json").exists() and any(map(path.match, _OF_A_MODEL)):
            raise InputError(f"{path} belongs to a model; give the output another name")
    for one, other in combinations(paths, 2):
        if one == other or is_same_file(one, other):
            raise InputError(f"two outputs are both {one}; give one another name")
