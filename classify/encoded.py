"""Dialogues as token ids, ready to be batched."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from corpora.batching.sequences import Indices, Sequences, spans


class EncodedDialogues:
    """All the utterances end to end, and where each dialogue starts among them."""

    def __init__(self, dialogues: Sequence[Sequence[list[int]]]) -> None:
        self.utterances = Sequences.of([turn for turns in dialogues for turn in turns])
        self.sizes = np.fromiter(map(len, dialogues), np.int64)
        self._starts = self.sizes.cumsum() - self.sizes
        self.widths: Indices = np.maximum.reduceat(self.utterances.lengths, self._starts)

    def batch(self, dialogues: Indices, device: torch.device) -> tuple[Indices, Tensor, Tensor]:
        """The rows of these dialogues' utterances, their tokens, and their turn numbers."""
        sizes = self.sizes[dialogues]
        rows = spans(self._starts[dialogues], sizes)
        turns = spans(np.zeros_like(sizes), sizes)
        return rows, self.utterances.padded(rows).to(device), torch.from_numpy(turns).to(device)
