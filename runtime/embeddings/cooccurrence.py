"""Token vectors from co-occurrence counts, with no labels.

They are the leading singular vectors of the positive pointwise mutual information between nearby
tokens (Levy, Goldberg and Dagan, 2015), which takes seconds where word2vec takes minutes.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from corpora.batching.sequences import Sequences

_WINDOW = 5
_SMOOTHING = 0.75  # of the neighbours' frequencies, or rare ones would dominate


def cooccurrence_vectors(texts: Sequences, *, tokens: int, size: int) -> NDArray[np.float32]:
    """[tokens, size], each row of length 1, or 0 for a token that has no neighbours."""
    counts = _neighbour_counts(texts, tokens).tocoo()
    totals = counts.sum(axis=1)
    neighbours = totals**_SMOOTHING / (totals**_SMOOTHING).sum()
    information = np.log(counts.data / totals[counts.row] / neighbours[counts.col])
    positive = csr_array((information.clip(min=0), (counts.row, counts.col)), shape=counts.shape)
    left, strengths, _ = randomized_svd(positive, size + 1, n_iter=4, random_state=0)
    vectors = (left * np.sqrt(strengths))[:, 1:]  # the first says only how common a token is
    return normalize(np.pad(vectors, [(0, 0), (0, size - vectors.shape[1])])).astype(np.float32)


def _neighbour_counts(texts: Sequences, tokens: int) -> csr_array:
    text_of = np.arange(len(texts)).repeat(texts.lengths)
    counts = csr_array((tokens, tokens), dtype=np.float32)
    for gap in range(1, _WINDOW + 1):
        together = text_of[gap:] == text_of[:-gap]
        pairs = texts.ids[gap:][together], texts.ids[:-gap][together]
        counts += coo_array((np.ones(together.sum(), np.float32), pairs), shape=counts.shape)
    return counts + counts.T
