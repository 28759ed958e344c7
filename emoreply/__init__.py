"""Chinese replies to Weibo posts, in the emotion that you ask for."""

from importlib import import_module
from typing import TYPE_CHECKING

from emoreply.packages import check_not_shadowed

if TYPE_CHECKING:
    from classify.classifier import Verdict
    from corpora.errors import InputError
    from emoreply.bot import Bot, Conversation, Reply
    from emoreply.judge import Judge
    from gen.settings import Decoding

__all__ = ["Bot", "Conversation", "Decoding", "InputError", "Judge", "Reply", "Verdict"]

_HOMES = {
    "Bot": "emoreply.bot",
    "Conversation": "emoreply.bot",
    "Decoding": "gen.settings",
    "InputError": "corpora.errors",
    "Judge": "emoreply.judge",
    "Reply": "emoreply.bot",
    "Verdict": "classify.classifier",
}

check_not_shadowed()


def __getattr__(name: str) -> object:
    """Import on first use, so that `emoreply --help` does not wait for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module 'emoreply' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
