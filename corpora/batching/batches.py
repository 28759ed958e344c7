"""Rows in batches of similar length."""

import numpy as np

from corpora.batching.sequences import Indices

_BATCHES_PER_POOL = 256


def _cut(rows: Indices, size: int) -> list[Indices]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def sorted_batches(lengths: Indices, size: int) -> list[Indices]:
    """Every row once, shortest first."""
    return _cut(lengths.argsort(kind="stable"), size)


def shuffled_batches(
    rows: Indices,
    lengths: Indices,
    size: int,
    rng: np.random.Generator,
    *,
    groups: Indices | None = None,
) -> list[Indices]:
    """`rows` in random batches. Sorting only within pools keeps them different in each epoch.

    Rows of one length and of one of the `groups` stay together, unless a batch ends among them.
    """
    if groups is None:
        rows = rng.permutation(rows)
    else:
        places = rng.permutation(groups.max() + 1)
        rows = rows[places[groups[rows]].argsort(kind="stable")]
    batches = [
        pool[batch]
        for pool in _cut(rows, size * _BATCHES_PER_POOL)
        for batch in sorted_batches(lengths[pool], size)
    ]
    return [batches[index] for index in rng.permutation(len(batches))]


def balanced_rows(classes: Indices, balance: float, rng: np.random.Generator) -> Indices:
    """As many rows as there are, drawn so that a class of n rows has a share of n^(1 - balance).

    The draws are evenly spaced: at balance 0 every row comes exactly once.
    """
    order = rng.permutation(len(classes))
    weights = np.bincount(classes)[classes[order]] ** -float(balance)
    draws = (np.arange(len(order)) + rng.random()) * weights.mean()
    return order.take(weights.cumsum().searchsorted(draws), mode="clip")
