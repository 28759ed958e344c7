"""Many sequences of ids in one flat array, which is cut and padded without a Python loop."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from corpora.text.vocabulary import PAD

if TYPE_CHECKING:
    from torch import Tensor

Indices = NDArray[np.int64]


class Sequences:
    def __init__(self, ids: NDArray[np.int32], lengths: Indices) -> None:
        self.ids, self.lengths = ids, lengths
        self._starts = lengths.cumsum() - lengths

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]]) -> Self:
        ids = np.fromiter(chain.from_iterable(sequences), np.int32)
        return cls(ids, np.fromiter(map(len, sequences), np.int64))

    @classmethod
    def joined(cls, parts: Iterable["Sequences"]) -> Self:
        ids, lengths = zip(*((part.ids, part.lengths) for part in parts), strict=True)
        return cls(np.concatenate(ids), np.concatenate(lengths))

    def __len__(self) -> int:
        return len(self.lengths)

    def take(self, rows: Indices | slice = slice(None), limit: int | None = None) -> "Sequences":
        """These rows, each cut at `limit`."""
        lengths = self.lengths[rows].clip(0, limit)
        return Sequences(self.ids[spans(self._starts[rows], lengths)], lengths)

    def translated(self, new_ids: Sequence[int]) -> "Sequences":
        """With each id replaced by the one at that index."""
        return Sequences(np.array(new_ids, np.int32)[self.ids], self.lengths)

    def ended(self, end: int, rows: NDArray[np.bool_] | bool = True) -> "Sequences":
        """With the id `end` after each row, or after those that are true."""
        ends = (self._starts + self.lengths)[np.broadcast_to(rows, len(self))]
        return Sequences(np.insert(self.ids, ends, end), self.lengths + rows)

    def padded(self, rows: Indices | slice = slice(None)) -> "Tensor":
        """[rows, longest of them]"""
        import torch  # the processes that only tokenise do without it

        lengths = self.lengths[rows, None]
        offsets = np.arange(lengths.max())
        ids = self.ids.take(self._starts[rows, None] + offsets, mode="clip")
        return torch.from_numpy(np.where(offsets < lengths, ids, PAD)).long()


def spans(starts: Indices, lengths: Indices) -> Indices:
    """The ranges of these starts and lengths, end to end."""
    places = (starts - lengths.cumsum() + lengths).repeat(lengths)
    places += np.arange(len(places))
    return places
