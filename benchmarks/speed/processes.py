"""The time and memory of a command, as a user meets them."""

import os
import shlex
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """At most, in its largest process."""


def cost(arguments: str, *, until: str | None = None, typed: str = "") -> Cost:
    """Of `python ARGUMENTS`, up to its end or to a line that holds `until`."""
    start, seconds, said = time.perf_counter(), None, ""
    with subprocess.Popen(
        [sys.executable, "-u", *shlex.split(arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(typed)
        process.stdin.close()
        for said in process.stdout:
            if until and until in said and seconds is None:
                seconds = time.perf_counter() - start
        _, status, usage = os.wait4(process.pid, 0)
    if status or (until and seconds is None):
        sys.exit(f"{arguments} failed: {said}")
    return Cost(seconds or time.perf_counter() - start, usage.ru_maxrss / 1024)
