"""Putting first vectors into an embedding."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from corpora.errors import InputError

Vectors = NDArray[np.float32]
"""[tokens, width], with a row of 0 for a token that has none."""


def initialise_embedding(embedding: nn.Embedding, vectors: Vectors, *, std: float) -> None:
    """Copy in the rows that are not 0, scaled to that standard deviation. The others stay."""
    found = torch.from_numpy(vectors.any(axis=1))
    rows = torch.from_numpy(vectors)[found]
    if len(rows):
        embedding.weight.data[found] = rows * std / rows.std()


def reduce_dimensions(vectors: Vectors, width: int) -> Vectors:
    """The `width` leading principal components of the rows that are not 0."""
    if width > vectors.shape[1]:
        raise InputError(f"these vectors allow an --embedding-size of {vectors.shape[1]} at most")
    found = np.any(vectors, axis=1, keepdims=True)
    centred = (vectors - vectors.mean(0, where=found)) * found
    _, directions = np.linalg.eigh(centred.T @ centred)  # the weakest first
    return centred @ directions[:, -width:]
