"""The `emoreply` command: finds the subcommand, and turns users' mistakes into one line."""

import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from corpora.errors import InputError, log
from runtime.console import console, say
from runtime.memory import collect_seldom, is_out_of_memory, keep_freed_memory

COMMANDS = {
    "chat": "talk to a model",
    "serve": "a web page to try a model on, and JSON calls",
    "generate": "write replies to a file of posts",
    "evaluate": "score any system's replies",
    "ratings": "write a blind rating sheet, or score filled ones",
    "train": "train a generator; with no flags, the quick start",
    "train-reranker": "teach a generator to choose among its replies, from rating sheets",
    "distil": "have a large generator write pairs for a small one to train on",
    "classify": "name the emotion of each text in a file",
    "label": "give emotions to pairs that have none",
    "train-classifier": "train an emotion classifier",
    "data": "list the corpora, describe one, or write it as JSON Lines",
}


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def run(*command: str) -> None:
    """The program itself. SIGTERM ends it as Ctrl-C does, leaving no part of a file behind."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    keep_freed_memory()
    collect_seldom()
    sys.exit(main([*command, *sys.argv[1:]]))


def main(arguments: Sequence[str]) -> int:
    name, *flags = arguments or ["--help"]
    if name in ("-h", "--help"):
        print("usage: emoreply COMMAND [--help] ...\n")
        print("\n".join(f"  {command:18}{summary}" for command, summary in COMMANDS.items()))
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    log.handlers, log.propagate = [_Notes()], False
    try:
        if name not in COMMANDS:
            raise InputError(f"there is no command {name!r}; choose from {', '.join(COMMANDS)}")
        import_module(f"emoreply.commands.{name.replace('-', '_')}").main(flags)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would fail again flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        console.quiet = False  # under torchrun, any process may be the one that fails
        say(f"emoreply: {error}")
        return 2
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        console.quiet = False
        say("emoreply: out of memory; lower --batch-size, or the model's sizes")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
