"""emoreply chat"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from corpora.errors import InputError
from corpora.formats.plain_text import decoded
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.conversation.guard.settings import GUARDED, GuardSettings
from gen.settings import Decoding
from runtime.console import say
from runtime.settings import DeviceName


@dataclass(frozen=True)
class Options:
    """Type a post, and read the reply. /help lists the commands; Ctrl-D ends the chat."""

    model: str = bundled.NAME
    """`bundled`, `large`, a generator's folder, or a baseline: `fixed` or `retrieval:CORPUS`."""
    emotion: str = "auto"
    """An emotion's name or id, `all`, or `auto` for the one that suits your mood."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    guarding: GuardSettings = GUARDED
    decoding: Decoding = field(default_factory=Decoding)


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "chat")
    from emoreply.bot import Bot
    from emoreply.chat import HELP, Chat

    bot = Bot.load(options.model, device=options.device, **vars(options.guarding))
    chat = Chat(bot, options.emotion, options.decoding)
    say(f"Model: {options.model}. Type a post in Chinese, or /help. Ctrl-D ends the chat.")
    commands = [f"/{name}" for name in bot.emotions]
    commands += [usage.split()[0] for usage in HELP if usage != "/EMOTION"]
    at_a_terminal = sys.stdin.isatty() and sys.stderr.isatty()
    try:
        for line in map(str.strip, _typed(commands) if at_a_terminal else _piped()):
            if line.lower() == "/quit":
                break
            try:
                if line:
                    chat.obey(line)
            except InputError as error:
                say(str(error))
    except (EOFError, KeyboardInterrupt):
        pass


def _piped() -> Iterator[str]:
    for line in sys.stdin.buffer:
        try:
            yield from re.split("[\r\n]", decoded(line))
        except InputError as error:
            say(str(error))


def _typed(commands: list[str]) -> Iterator[str]:
    """With editing, completion on Tab, and a history that is never written to disk."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.output import create_output

    prompt = PromptSession[str](
        "> ",
        completer=WordCompleter(commands, sentence=True),
        complete_while_typing=False,
        reserve_space_for_menu=0,
        output=create_output(sys.stderr),
    )
    while True:
        yield prompt.prompt()
