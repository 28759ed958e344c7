"""What `--model` may name: a generator's folder, the bundled generator, or a baseline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from corpora.errors import InputError
from corpora.transitions import Transitions
from emoreply import bundled
from gen.generator import Generator
from gen.inputs import Request
from gen.settings import PRESETS, Decoding
from runtime.settings import DeviceName

FIXED, RETRIEVAL = "fixed", "retrieval"


class ReplyModel(Protocol):
    emotions: list[str]
    transitions: Transitions

    @property
    def reads_post_emotion(self) -> bool: ...

    def reply(
        self, requests: Sequence[Request], decoding: Decoding, *, batch_size: int
    ) -> list[str]: ...


def load_generator(model: str | Path | None, device: DeviceName) -> ReplyModel:
    name, _, corpus = model.partition(":") if isinstance(model, str) else ("", "", "")
    if name not in (FIXED, RETRIEVAL) or Path(str(model)).is_dir():
        return Generator.load(bundled.generator(model), device=device)
    from emoreply.labelling import labelled_pairs
    from gen.baselines import Fixed, Retrieval

    if bool(corpus) != (name == RETRIEVAL):
        raise InputError(
            f"the baselines are {FIXED} and {RETRIEVAL}:CORPUS, such as {RETRIEVAL}:weibo"
        )
    return Retrieval(labelled_pairs([corpus], PRESETS["default"], device)) if corpus else Fixed()
