"""The public face of a generator. Every interface gets its replies from `Bot.replies`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from classify.classifier import Verdict
from corpora.emotions import OTHER, choose_emotion
from corpora.errors import InputError
from corpora.normalise import normalise
from corpora.records import Utterance
from emoreply import bundled
from emoreply.judge import Judge
from emoreply.repliers import Replier, load_replier
from gen.prompts import Request
from gen.settings import BATCH_SIZE, Decoding
from runtime.settings import DeviceName

ALL, AUTO = "all", "auto"

_DEFAULT_DECODING = Decoding()


@dataclass(frozen=True, slots=True)
class Reply:
    post: str
    """As it was given."""
    text: str
    emotion: str
    mood: str | None = None
    """The post's own emotion, if the bot chose the reply's from it."""


class Bot:
    """Answers posts in the emotions asked for, or in the one that suits the writer's mood."""

    def __init__(self, generator: Replier) -> None:
        self.generator = generator

    @classmethod
    def load(cls, folder: str | Path | None = None, *, device: DeviceName = "auto") -> Self:
        """The generator in a folder, the bundled one, or a baseline: fixed or retrieval:CORPUS."""
        return cls(load_replier(folder, device))

    @property
    def emotions(self) -> list[str]:
        return list(self.generator.emotions)

    def select(self, emotion: str | int) -> list[str]:
        """The names that `emotion` stands for: one, for "all" each but `other`, or just "auto"."""
        word = str(emotion).strip().lower()
        if word == ALL:
            return [name for name in self.emotions if name != OTHER] or [OTHER]
        return [AUTO if word == AUTO else choose_emotion(emotion, self.emotions)]

    def suiting(self, mood: Mapping[str, float]) -> str:
        """The emotion in which to answer someone whose own emotions have these probabilities."""
        return self.generator.transitions.choose(mood, self.emotions)

    def reply(
        self, post: str, emotion: str | int = AUTO, *, decoding: Decoding = _DEFAULT_DECODING
    ) -> Reply:
        name = AUTO if self.select(emotion) == [AUTO] else choose_emotion(emotion, self.emotions)
        return self.replies([post], name, decoding=decoding)[0]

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
        if not all(isinstance(post.text, str) and post.text.strip() for post in given):
            raise InputError("a post is blank, or is not a text; leave it out")
        plans: list[list[tuple[str, str | None]]]  # for each post, emotions and their reasons
        if emotions == [AUTO]:
            moods = self._moods(given)
            plans = [[(self.suiting(mood), max(mood, key=mood.__getitem__))] for mood in moods]
        else:
            plans = [[(name, None) for name in emotions]] * len(given)
        requests = [
            Request(normal, name, label)
            for normal, plan, label in zip(
                (normalise(post.text) for post in given), plans, self._labels(given), strict=True
            )
            for name, _ in plan
        ]
        texts = iter(self.generator.reply(requests, decoding, batch_size=batch_size))
        return [
            Reply(post.text, next(texts), *each)
            for post, plan in zip(given, plans, strict=True)
            for each in plan
        ]

    def conversation(self) -> "Conversation":
        return Conversation(self)

    def _moods(self, posts: Sequence[Utterance]) -> list[Mapping[str, float]]:
        """A post's label if it has one, or else what the mood model reads in it."""
        verdicts = iter(self.mood_model.classify([p.text for p in posts if not p.emotion]))
        return [{p.emotion: 1.0} if p.emotion else next(verdicts).probabilities for p in posts]

    def _labels(self, posts: Sequence[Utterance]) -> Sequence[str | None]:
        """The posts' own emotions, for a model that reads them as the judge gave them."""
        if not self.generator.reads_post_emotion:
            return [None] * len(posts)
        verdicts = iter(self._judge.classify([post.text for post in posts if not post.emotion]))
        return [post.emotion or next(verdicts).emotion for post in posts]

    @cached_property
    def mood_model(self) -> Judge:
        return Judge.load(bundled.MOOD, device="cpu")

    @cached_property
    def _judge(self) -> Judge:
        return Judge.load()


class Conversation:
    """One user's posts in turn. Their mood is read in the light of the posts before."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self.hear = bot, bot.mood_model.stream()

    def reply(self, post: str, *, decoding: Decoding = _DEFAULT_DECODING) -> Reply:
        return self.answer(self.hear(post), decoding)

    def answer(self, heard: Verdict, decoding: Decoding) -> Reply:
        """A reply to a post that `hear` has taken in."""
        emotion = self._bot.suiting(heard.probabilities)
        return replace(self._bot.reply(heard.text, emotion, decoding=decoding), mood=heard.emotion)
