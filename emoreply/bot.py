"""The public face of a generator. Every interface gets its replies from `Bot.replies`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from corpora.emotions import OTHER, choose_emotion
from corpora.errors import InputError
from corpora.normalise import normalise
from corpora.records import Utterance
from emoreply.judge import Judge
from emoreply.repliers import Replier, load_replier
from gen.prompts import Request
from gen.settings import BATCH_SIZE, Decoding
from runtime.settings import DeviceName

ALL = "all"

_DEFAULT_DECODING = Decoding()


@dataclass(frozen=True, slots=True)
class Reply:
    post: str
    """As it was given."""
    text: str
    emotion: str


class Bot:
    """Answers posts in the emotions asked for."""

    def __init__(self, generator: Replier) -> None:
        self._generator = generator

    @classmethod
    def load(cls, folder: str | Path | None = None, *, device: DeviceName = "auto") -> Self:
        """The generator in a folder, the bundled one, or a baseline: fixed or retrieval:CORPUS."""
        return cls(load_replier(folder, device))

    @property
    def emotions(self) -> list[str]:
        return list(self._generator.emotions)

    def select(self, emotion: str | int) -> list[str]:
        """The names that `emotion` stands for: one, or for "all" every one but `other`."""
        if str(emotion).strip().lower() == ALL:
            return [name for name in self.emotions if name != OTHER] or [OTHER]
        return [choose_emotion(emotion, self.emotions)]

    def reply(
        self, post: str, emotion: str | int, *, decoding: Decoding = _DEFAULT_DECODING
    ) -> Reply:
        return self.replies([post], choose_emotion(emotion, self.emotions), decoding=decoding)[0]

    def replies(
        self,
        posts: Iterable[str | Utterance],
        emotion: str | int = ALL,
        *,
        decoding: Decoding = _DEFAULT_DECODING,
        batch_size: int = BATCH_SIZE,
    ) -> list[Reply]:
        """For each post in order, a reply in each selected emotion."""
        if isinstance(posts, str):
            raise TypeError("replies takes a list of posts; write replies([post])")
        if batch_size < 1:
            raise InputError(f"the batch size must be at least 1, not {batch_size}")
        emotions = self.select(emotion)
        given = [post if isinstance(post, Utterance) else Utterance(post) for post in posts]
        if not all(post.text.strip() for post in given):
            raise InputError("a post is blank; leave it out")
        requests = [
            Request(normal, name, mood)
            for normal, mood in zip(
                (normalise(post.text) for post in given), self._moods(given), strict=True
            )
            for name in emotions
        ]
        texts = iter(self._generator.reply(requests, decoding, batch_size=batch_size))
        return [Reply(post.text, next(texts), name) for post in given for name in emotions]

    def _moods(self, posts: Sequence[Utterance]) -> Sequence[str | None]:
        """The posts' own emotions, for a model that reads them."""
        if not self._generator.reads_post_emotion:
            return [None] * len(posts)
        verdicts = iter(self._judge.classify([post.text for post in posts if not post.emotion]))
        return [post.emotion or next(verdicts).emotion for post in posts]

    @cached_property
    def _judge(self) -> Judge:
        return Judge.load()
