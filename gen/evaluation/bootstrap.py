"""Means with 95% intervals. Replies to one post rise and fall together, so posts are resampled."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(values: NDArray[np.float64], posts: Sequence[str]) -> Estimate | None:
    """Of the `values` that are not NaN, each beside its post. None if there are none."""
    known = ~np.isnan(values)
    if not known.any():
        return None
    numbers = {post: number for number, post in enumerate(sorted(set(posts)))}
    groups = np.array([numbers[post] for post in posts])[known]
    totals = np.stack([np.bincount(groups, values[known]), np.bincount(groups)], axis=1)
    totals = totals[totals[:, 1] > 0]  # for each post, its values' sum and their count
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(totals), size=len(totals)) for _ in range(RESAMPLES))
    sums = np.array([np.bincount(draw, minlength=len(totals)) @ totals for draw in draws])
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return Estimate(float(values[known].mean()), float(low), float(high))


Cell = tuple[str, Hashable]
"""A post, and the emotion that was asked for."""


def cell_means(values: NDArray[np.float64], cells: Sequence[Cell]) -> dict[Cell, float]:
    groups: dict[Cell, list[float]] = {}
    for cell, value in zip(cells, values.tolist(), strict=True):
        groups.setdefault(cell, []).append(value)
    return {cell: sum(group) / len(group) for cell, group in groups.items()}


def paired_gain(first: Mapping[Cell, float], second: Mapping[Cell, float]) -> Estimate | None:
    """The second system's values less the first's, where both answered."""
    shared = [cell for cell in first if cell in second]
    gains = np.array([second[cell] - first[cell] for cell in shared])
    return estimate(gains, [post for post, _ in shared])
