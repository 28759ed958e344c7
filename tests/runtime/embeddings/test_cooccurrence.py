from corpora.batching.sequences import Sequences
from runtime.embeddings.cooccurrence import cooccurrence_vectors


def test_tokens_that_keep_the_same_company_get_like_vectors():
    texts = [[a, 2, 3] for a in (0, 1)] + [[4, 5, 6], [7, 8, 7, 8, 7]]
    vectors = cooccurrence_vectors(Sequences.of(texts), tokens=10, size=16)
    assert vectors.shape == (10, 16)
    assert vectors[0] @ vectors[1] > 0.99
    assert vectors[0] @ vectors[4] < 0.1
    assert not vectors[9].any()
