"""The small values that pass between readers, models and scorers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Literal, get_args

SPLITS = ("train", "dev", "test")

_BOTS = ("assistant", "gpt", "chatgpt", "bot", "model", "助手")

Risk = Literal["self_harm", "tragedy", "hate"]
RISKS: tuple[Risk, ...] = get_args(Risk)


@dataclass(frozen=True, slots=True)
class Pair:
    """A post and a reply to it. `emotion` is the reply's, or the one that was asked for."""

    post: str
    reply: str
    emotion: str | None = None
    post_emotion: str | None = None
    line: int | None = field(default=None, compare=False)
    guard: Risk | None = None
    """Why the reply is a fixed one, and not the model's."""
    dialogue: str | None = field(default=None, compare=False)
    split: str | None = None


@dataclass(frozen=True, slots=True)
class Utterance:
    """A text that stands alone or, if `dialogue` names one, is a turn of that dialogue."""

    text: str
    emotion: str | None = None
    dialogue: str | None = None
    split: str | None = None
    """One of `SPLITS`, where the corpus comes divided."""
    probabilities: Mapping[str, float] | None = field(default=None, hash=False)
    """By emotion, where a classifier has judged the text."""
    line: int | None = field(default=None, compare=False)
    speaker: str | None = None

    @property
    def by_a_bot(self) -> bool:
        return (self.speaker or "").lower() in _BOTS


Dialogue = list[Utterance]


def dialogues_of(utterances: Iterable[Utterance]) -> Iterator[Dialogue]:
    """Group neighbours that name the same dialogue. Any other text is a dialogue of one turn."""
    for (name, _), group in groupby(utterances, key=lambda turn: (turn.dialogue, turn.split)):
        if name is None:
            yield from ([turn] for turn in group)
        else:
            yield list(group)


def pairs_of(turns: Dialogue) -> Iterator[Pair]:
    """Each turn with the next, unless both are one speaker's, or a user is answering a bot."""
    for post, reply in pairwise(turns):
        if not post.by_a_bot and (post.speaker is None or post.speaker != reply.speaker):
            labels = reply.emotion, post.emotion
            yield Pair(post.text, reply.text, *labels, post.line, None, post.dialogue, post.split)
