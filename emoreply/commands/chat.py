"""emoreply chat"""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from corpora.errors import InputError
from emoreply import bundled
from emoreply.flags import parse
from emoreply.tables import print_table
from gen.settings import Decoding
from runtime.console import say
from runtime.settings import DeviceName


@dataclass(frozen=True)
class Options:
    """Type a post, and read the replies. /EMOTION or /all chooses them; Ctrl-D ends the chat."""

    model: str = bundled.NAME
    """A generator's folder, or a baseline: `fixed` or `retrieval:CORPUS`."""
    emotion: str = "all"
    """An emotion's name or id, or `all`."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    decoding: Decoding = field(default_factory=Decoding)


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "chat")
    from emoreply.bot import Bot

    bot, emotion = Bot.load(options.model, device=options.device), options.emotion
    bot.select(emotion)
    say(f"Model: {options.model}. Type a post in Chinese; Ctrl-D or /quit ends the chat.")
    say("Choose the emotion with /all or one of " + " ".join(f"/{name}" for name in bot.emotions))
    for line in _typed_lines():
        if line == "/quit":
            break
        try:
            if line.startswith("/") and line[1:].isalnum():
                say("Replying with " + ", ".join(bot.select(line[1:])))
                emotion = line[1:]
            else:
                replies = bot.replies([line], emotion, decoding=options.decoding)
                print_table([[reply.emotion, reply.text] for reply in replies], left=2)
                sys.stdout.flush()
        except InputError as error:
            say(str(error))


def _typed_lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a backspace can leave half a character
    with suppress(ImportError):
        import readline  # noqa: F401 - gives `input` line editing, where there is any
    try:
        while True:
            if line := input("> " if sys.stdin.isatty() else "").strip():
                yield line
    except (EOFError, KeyboardInterrupt):
        if sys.stdin.isatty():
            print()
