"""The `emoreply` command: finds the subcommand, and turns users' mistakes into one line."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from corpora.errors import InputError
from runtime.console import say

COMMANDS = {
    "chat": "talk to a model",
    "generate": "write replies to a file of posts",
    "evaluate": "score any system's replies",
    "ratings": "write a blind rating sheet, or score filled ones",
    "train": "train a generator; with no flags, the quick start",
    "classify": "name the emotion of each text in a file",
    "label": "give emotions to pairs that have none",
    "train-classifier": "train an emotion classifier",
    "data": "list the corpora, describe one, or write it as JSON Lines",
}


def main(arguments: Sequence[str] | None = None) -> int:
    name, *flags = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if name in ("-h", "--help"):
        print("usage: emoreply COMMAND [--help] ...\n")
        print("\n".join(f"  {command:18}{summary}" for command, summary in COMMANDS.items()))
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if name not in COMMANDS:
            raise InputError(f"there is no command {name!r}; choose from {', '.join(COMMANDS)}")
        import_module(f"emoreply.commands.{name.replace('-', '_')}").main(flags)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would fail again flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        say(f"emoreply: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
