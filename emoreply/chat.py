"""The chat: what each typed line does."""

import sys
from dataclasses import replace

from corpora.errors import InputError
from emoreply.bot import ALL, Bot, Reply, Turn
from emoreply.reports.tables import print_table
from gen.settings import Decoding
from runtime.console import say

HELP = {
    "/auto": "choose each reply's emotion from your mood",
    "/EMOTION": "always reply in that emotion",
    "/all": "always reply in every emotion",
    "/five": "answer the last post in every emotion, side by side",
    "/again": "give another reply to the last post",
    "/strength X": "how much the emotion counts; 1 is as the model learned it",
    "/new": "forget the conversation",
    "/help": "show this",
    "/quit": "end the chat, as does Ctrl-D",
}

_TRIES = 8  # seeds, to find a reply that is new


class Chat:
    _heard: Turn | None
    """The last post."""
    _shown: set[Reply]

    def __init__(self, bot: Bot, emotion: str, decoding: Decoding) -> None:
        bot.select(emotion)
        self._bot, self._emotion, self._decoding = bot, emotion, decoding
        self._forget()

    def obey(self, line: str) -> None:
        word, *rest = line[1:].lower().split() or [""]
        if not (line.startswith("/") and word.isalnum()) or (rest and word != "strength"):
            self._take(line)
        elif word == "five":
            self._show(self._answer(ALL, self._decoding))
        elif word == "again":
            self._show(self._another())
        elif word == "strength":
            self._set_strength(" ".join(rest))
        elif word == "new":
            self._forget()
        elif word == "help":
            for command, effect in HELP.items():
                say(f"{command:13}{effect}")
            say(f"The emotions are {', '.join(self._bot.emotions)}.")
        else:
            say("Replying with " + ", ".join(self._bot.select(word)))
            self._emotion = word

    def _take(self, post: str) -> None:
        was_at_risk = self._conversation.at_risk
        self._heard, self._shown, self._draws = self._conversation.hear(post), set(), 0
        self._show(self._answer(self._emotion, self._decoding))
        if self._conversation.at_risk and not was_at_risk:
            say("Replies stay gentle from here on. /new starts another conversation.")

    def _forget(self) -> None:
        self._conversation, self._heard, self._draws = self._bot.conversation(), None, 0

    def _answer(self, emotion: str, decoding: Decoding) -> list[Reply]:
        if not self._heard:
            raise InputError("type a post first")
        return self._conversation.answer(self._heard, emotion, decoding)

    def _another(self) -> list[Reply]:
        """Drawn more and more boldly, since the reranker would choose the same among many."""
        how = self._decoding
        for attempt in range(_TRIES):
            self._draws += 1
            bolder = Decoding(
                strength=how.strength,
                focus=how.focus,
                clean=how.clean,
                seed=how.seed + self._draws,
                temperature=how.temperature + 0.05 * attempt,
            )
            reranks = getattr(self._bot.generator, "reranker", None)
            bolder = replace(bolder, candidates=4) if reranks else replace(bolder, search="sample")
            replies = self._answer(self._emotion, bolder)
            if not self._shown.issuperset(replies) or (self._heard and self._heard.response):
                return replies
        raise InputError("it has no other reply; try another emotion or strength")

    def _set_strength(self, typed: str) -> None:
        try:
            decoding = replace(self._decoding, strength=float(typed))
        except ValueError:
            raise InputError("give a number, as in /strength 1.5") from None
        self._bot.replies([], decoding=decoding)  # which refuses it, if this model cannot obey
        self._decoding = decoding
        say(f"The strength is {decoding.strength:g}.")

    def _show(self, replies: list[Reply]) -> None:
        self._shown.update(replies)
        print_table(dict.fromkeys((_caption(reply), reply.text) for reply in replies), left=2)
        sys.stdout.flush()


def _caption(reply: Reply) -> str:
    if reply.guard:
        return f"[{reply.guard}]"
    return f"{reply.mood} -> {reply.emotion}" if reply.mood else reply.emotion
