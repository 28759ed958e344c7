"""The public face of a generator. Every interface gets its replies from `Bot.answer`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple, Self

from corpora.emotions import OTHER, choose_emotion
from corpora.errors import InputError
from corpora.records import Risk, Utterance
from corpora.text.normalise import letters, normalise
from emoreply import bundled
from emoreply.conversation.choice import suitable_emotion
from emoreply.conversation.guard.guard import Guard
from emoreply.conversation.guard.responses import LISTENING, Response
from emoreply.conversation.guard.settings import GUARDED, GuardSettings
from emoreply.generators import ReplyModel, load_generator
from emoreply.judge import Judge
from gen.generator import Generator
from gen.inputs import Request
from gen.settings import BATCH_SIZE, Decoding
from runtime.settings import DeviceName

ALL, AUTO = "all", "auto"

_DEFAULT_DECODING = Decoding()
_TRIES = 6  # to find a reply that is new


@dataclass(frozen=True, slots=True)
class Reply:
    post: str
    """As it was given."""
    text: str
    emotion: str
    mood: str | None = None
    """The post's own emotion, if the bot chose the reply's from it."""
    guard: Risk | None = None
    """Why the text is a fixed one, and not the model's."""


class Turn(NamedTuple):
    """A post, and what is known of it before a model writes."""

    post: Utterance
    mood: Mapping[str, float] | None
    response: Response | None
    mood_in_context: Mapping[str, float] | None = None
    said: frozenset[str] = frozenset()
    """The `letters` of earlier replies."""


class Bot:
    """Answers posts in the emotions asked for, or in the one that suits the writer's mood."""

    def __init__(self, generator: ReplyModel, guarding: GuardSettings = GUARDED) -> None:
        self.generator = generator
        self.guard = Guard(guarding.help_reply) if guarding.guard else None

    @classmethod
    def load(
        cls,
        folder: str | Path | None = None,
        *,
        device: DeviceName = "auto",
        guard: bool = True,
        help_reply: str | None = None,
    ) -> Self:
        """The bundled generator, `large`, a folder's, or a baseline: fixed or retrieval:CORPUS."""
        guarding = GuardSettings(guard=guard, help_reply=help_reply)
        return cls(load_generator(folder, device), guarding)

    @property
    def emotions(self) -> list[str]:
        return list(self.generator.emotions)

    def select(self, emotion: str | int) -> list[str]:
        """The names that `emotion` stands for: one, for "all" each but `other`, or just "auto"."""
        word = str(emotion).strip().lower()
        if word == ALL:
            return [name for name in self.emotions if name != OTHER] or [OTHER]
        return [AUTO if word == AUTO else choose_emotion(emotion, self.emotions)]

    def suiting(
        self, mood: Mapping[str, float], in_context: Mapping[str, float] | None = None
    ) -> str:
        """The emotion in which to answer someone whose own emotions have these probabilities."""
        return suitable_emotion(self.generator.transitions, mood, self.emotions, in_context)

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
        responses = self.screen([post.text for post in given])
        moods = self._moods(given) if emotions == [AUTO] else [None] * len(given)
        turns = list(map(Turn, given, moods, responses))
        return self.answer(turns, emotions, decoding, batch_size)

    def conversation(self) -> "Conversation":
        return Conversation(self)

    def screen(self, posts: Sequence[str]) -> Sequence[Response | None]:
        """The guard's response to each post, or None where the model may answer."""
        if not all(isinstance(post, str) and post.strip() for post in posts):
            raise InputError("a post is blank, or is not a text; leave it out")
        responses = self.guard.screen(posts) if self.guard else [None] * len(posts)
        if not all(found or normalise(post) for post, found in zip(posts, responses, strict=True)):
            raise InputError("a post is only a link, a number or an @name; leave it out")
        return responses

    def answer(
        self, turns: Sequence[Turn], emotions: list[str], decoding: Decoding, batch_size: int
    ) -> list[Reply]:
        """For each screened post in order, a reply in each of the selected emotions."""
        plans = [[self._chosen(turn)] if emotions == [AUTO] else emotions for turn in turns]
        labels, requests = self._labels([turn.post for turn in turns]), []
        for turn, plan, label in zip(turns, plans, labels, strict=True):
            if not turn.response:
                post = normalise(turn.post.text)
                requests += [Request(post, name, label, turn.said) for name in plan]
        write = partial(self.generator.reply, decoding=decoding, batch_size=batch_size)
        written = iter(self.guard.vetted(write, requests) if self.guard else write(requests))
        return [
            _reply(turn, name, turn.response or next(written))
            for turn, plan in zip(turns, plans, strict=True)
            for name in plan
        ]

    def _chosen(self, turn: Turn) -> str:
        if turn.response:
            return turn.response.emotion
        return self.suiting(turn.mood or {}, turn.mood_in_context)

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


def _reply(turn: Turn, emotion: str, said: str | Response) -> Reply:
    sensed = turn.mood and (turn.mood_in_context or turn.mood)
    mood = max(sensed, key=sensed.__getitem__) if sensed else None
    if isinstance(said, Response):
        return Reply(turn.post.text, said.text, emotion, mood, said.risk)
    return Reply(turn.post.text, said, emotion, mood)


class Conversation:
    """One user's posts in turn. Their mood is read in the light of the posts before.

    A model says nothing twice, if it can find anything else. Once they have spoken of self-harm, no
    model answers them again: any short line may be about it.
    """

    def __init__(self, bot: Bot) -> None:
        self._bot, self._sense = bot, bot.mood_model.stream()
        self._listening = cycle(LISTENING)
        self._said: set[str] = set()
        self._redraws = count(1)
        self.at_risk = False

    def reply(self, post: str, *, decoding: Decoding = _DEFAULT_DECODING) -> Reply:
        return self.answer(self.hear(post), AUTO, decoding)[0]

    def hear(self, post: str) -> Turn:
        wordless = self.at_risk and not normalise(post)  # which is then no time for an error
        (response,) = [None] if wordless else self._bot.screen([post])
        if response and response.risk == "self_harm":
            self.at_risk = True
        elif self.at_risk:
            response = next(self._listening)
        (alone,) = self._bot.mood_model.classify([post])
        return Turn(Utterance(post), alone.probabilities, response, self._sense(post).probabilities)

    def answer(self, heard: Turn, emotion: str, decoding: Decoding) -> list[Reply]:
        """Replies to a post that `hear` has taken in."""
        emotions = self._bot.select(emotion)
        mood = heard.mood if emotions == [AUTO] else None
        turn = heard._replace(mood=mood, said=frozenset(self._said))
        replies = self._bot.answer([turn], emotions, decoding, BATCH_SIZE)
        for place, name in enumerate(emotions):
            if not replies[place].guard and letters(replies[place].text) in self._said:
                replies[place] = self._redrawn(turn, name, decoding) or replies[place]
        self._said.update(letters(reply.text) for reply in replies)
        return replies

    def _redrawn(self, turn: Turn, emotion: str, usual: Decoding) -> Reply | None:
        """From more and bolder candidates each time."""
        generator = self._bot.generator
        if not isinstance(generator, Generator):  # a baseline has one reply
            return None
        for attempt in range(1, _TRIES + 1):
            bolder = Decoding(strength=usual.strength, focus=usual.focus, clean=usual.clean)
            if generator.reranker and generator.settings.beam_candidates:
                bolder = replace(bolder, candidates=16 * attempt)
            else:
                bolder = replace(
                    bolder,
                    search="auto" if generator.reranker else "sample",
                    temperature=usual.temperature + 0.1 * attempt,
                    seed=usual.seed + next(self._redraws),
                )
            (reply,) = self._bot.answer([turn], [emotion], bolder, BATCH_SIZE)
            if not reply.guard and letters(reply.text) not in self._said:
                return reply
        return None
