"""The time of a call, and the time and memory of a command as a user meets them."""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

# A child's peak memory starts at its parent's, so a small process goes between.
_BETWEEN = """
import resource, subprocess, sys
print(flush=True)
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """At most, in its largest process."""


def cost(arguments: str, *, until: str | None = None, typed: str = "") -> Cost:
    """Of `python ARGUMENTS`, up to its end or to a line that holds `until`."""
    with subprocess.Popen(
        [sys.executable, "-c", _BETWEEN, sys.executable, "-u", *shlex.split(arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(typed)
        process.stdin.close()
        (start, _), *said = [(time.perf_counter(), line) for line in process.stdout]
    ends = [moment for moment, line in said if until in line] if until else [said[-1][0]]
    if process.returncode or not ends:
        sys.exit(f"{arguments} failed: {[line for _, line in said[-3:]]}")
    return Cost(ends[0] - start, int(said[-1][1]) / 1024)
