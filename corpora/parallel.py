"""Plain Python work on many texts, spread over the processor's cores."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Result = TypeVar("Result")

_WORTH_IT = 100_000  # texts; a worker takes a second to start
_PART = 10_000
_MOST_WORKERS = 8


def by_parts(work: Callable[[Sequence[str]], Result], texts: Sequence[str]) -> Iterable[Result]:
    """The result for each part of the texts, in order."""
    if len(texts) < _WORTH_IT:
        return [work(texts)]
    from joblib import Parallel, cpu_count, delayed

    parts = (texts[start : start + _PART] for start in range(0, len(texts), _PART))
    workers = Parallel(min(cpu_count(), _MOST_WORKERS), return_as="generator")
    return workers(map(delayed(work), parts))
