"""Ctrl-C and SIGTERM, put off until there is a good place to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def postponed() -> Iterator[list[int]]:
    """A list of the signals that have come. The first takes effect on leaving, or if repeated."""
    received: list[int] = []
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield received
        return

    def note(number: int, _: object) -> None:
        received.append(number)
        signal.signal(number, usual[number])

    usual: dict[int, Any] = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM)}
    for number, handler in usual.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, note)
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])
