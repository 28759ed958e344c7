"""Ctrl-C and SIGTERM, put off until there is a good place to stop."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """A list of the signals that have come. The first takes effect on leaving the block.

    A second Ctrl-C does so at once. A second SIGTERM does not, as torchrun passes on its own.
    """
    received: list[int] = []
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield received
        return

    def note(number: int, _: object) -> None:
        if number == signal.SIGINT and number in received:
            raise KeyboardInterrupt
        received.append(number)

    usual: dict[int, Any] = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM)}
    for number, handler in usual.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, note)
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        if received and not isinstance(sys.exception(), Exception):  # an error must still be seen
            signal.raise_signal(received[0])
