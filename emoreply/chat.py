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


class Chat:
    _heard: Turn | None
    """The last post."""
    _shown: set[str]

    def __init__(self, bot: Bot, emotion: str, decoding: Decoding) -> None:
        bot.select(emotion)
        self._bot, self._emotion, self._decoding = bot, emotion, decoding
        self._forget()

    def obey(self, line: str) -> None:
        word, *rest = line[1:].lower().split() or [""]
        if not (line.startswith("/") and word.isalnum()) or (rest and word != "strength"):
            self._take(line)
        elif word == "five":
            self._show(self._answer(ALL))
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
        self._heard = self._conversation.hear(post)
        self._show(self._answer(self._emotion))
        if self._conversation.at_risk and not was_at_risk:
            say("Replies stay gentle from here on. /new starts another conversation.")

    def _forget(self) -> None:
        self._conversation, self._heard, self._shown = self._bot.conversation(), None, set()

    def _answer(self, emotion: str) -> list[Reply]:
        if not self._heard:
            raise InputError("type a post first")
        return self._conversation.answer(self._heard, emotion, self._decoding)

    def _another(self) -> list[Reply]:
        replies = self._answer(self._emotion)
        if all(reply.text in self._shown and not reply.guard for reply in replies):
            raise InputError("it has no other reply; try another emotion or strength")
        return replies

    def _set_strength(self, typed: str) -> None:
        try:
            decoding = replace(self._decoding, strength=float(typed))
        except ValueError:
            raise InputError("give a number, as in /strength 1.5") from None
        self._bot.replies([], decoding=decoding)  # which refuses it, if this model cannot obey
        self._decoding = decoding
        say(f"The strength is {decoding.strength:g}.")

    def _show(self, replies: list[Reply]) -> None:
        self._shown.update(reply.text for reply in replies)
        print_table(dict.fromkeys((_caption(reply), reply.text) for reply in replies), left=2)
        sys.stdout.flush()


def _caption(reply: Reply) -> str:
    if reply.guard:
        return f"[{reply.guard}]"
    return f"{reply.mood} -> {reply.emotion}" if reply.mood else reply.emotion
