"""Padded tensors from sequences of ids, in batches of similar length."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from corpora.vocabulary import PAD

Indices = NDArray[np.int64]

_BATCHES_PER_POOL = 256


class Sequences:
    """Many sequences in one flat array, from which any rows are padded without a Python loop."""

    def __init__(self, sequences: Sequence[Sequence[int]]) -> None:
        self.lengths: Indices = np.fromiter(map(len, sequences), np.int64)
        self.ids = np.fromiter(chain.from_iterable(sequences), np.int32)
        self._starts = self.lengths.cumsum() - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def padded(self, rows: Indices | slice = slice(None)) -> Tensor:
        """[rows, longest of them]"""
        lengths = self.lengths[rows, None]
        offsets = np.arange(lengths.max())
        ids = self.ids.take(self._starts[rows, None] + offsets, mode="clip")
        return torch.from_numpy(np.where(offsets < lengths, ids, PAD)).long()


def _cut(rows: Indices, size: int) -> list[Indices]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def sorted_batches(lengths: Indices, size: int) -> list[Indices]:
    """Every row once, shortest first."""
    return _cut(lengths.argsort(kind="stable"), size)


def shuffled_batches(
    rows: Indices, lengths: Indices, size: int, rng: np.random.Generator
) -> list[Indices]:
    """`rows` in random batches. Sorting only within pools keeps them different at each pass."""
    batches = [
        pool[batch]
        for pool in _cut(rng.permutation(rows), size * _BATCHES_PER_POOL)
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
