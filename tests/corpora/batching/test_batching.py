import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.batching.batches import balanced_rows, shuffled_batches
from corpora.batching.sequences import Sequences
from corpora.batching.tokenised import tokenise
from corpora.text.tokenizers import Characters
from corpora.text.vocabulary import PAD, Vocabulary


def rows_of(sequences):
    return [row[:n] for row, n in zip(sequences.padded().tolist(), sequences.lengths, strict=True)]


@given(st.lists(st.text("甲乙丙丁", max_size=5), min_size=1), st.integers(1, 4))
def test_encoding_as_arrays_equals_encoding_each_text(texts, limit):
    vocabulary = Vocabulary(["丙", "甲"])
    encoded = tokenise(Characters(), texts).encoded(vocabulary, limit)
    assert rows_of(encoded) == [vocabulary.encode(text[:limit]) for text in texts]


def test_many_processes_tokenise_as_one_does(monkeypatch):
    texts = ["甲乙", "", "丙甲", "丁", "乙丁丁"]
    alone = tokenise(Characters(), texts)
    monkeypatch.setattr("corpora.parallel._WORTH_IT", 1)
    monkeypatch.setattr("corpora.parallel._PART", 2)
    shared = tokenise(Characters(), texts)
    assert (shared.tokens, rows_of(shared.texts)) == (alone.tokens, rows_of(alone.texts))


def test_rows_are_padded_to_the_longest_of_them():
    padded = Sequences.of([[5, 6], [7, 8, 9], [4]]).padded(np.array([2, 0]))
    assert padded.tolist() == [[4, PAD], [5, 6]]


def test_batches_hold_every_row_once_with_little_padding():
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 30, 5000)
    batches = shuffled_batches(np.arange(5000), lengths, 32, rng)
    assert sorted(np.concatenate(batches)) == list(range(5000))
    assert sum(lengths[rows].max() * len(rows) for rows in batches) < 1.05 * lengths.sum()


@pytest.mark.parametrize(("balance", "rare_share"), [(0, 0.1), (0.5, 0.25), (1, 0.5)])
def test_balance_sets_the_share_of_a_rare_emotion(balance, rare_share):
    classes = np.array([0] * 9000 + [1] * 1000)
    rows = balanced_rows(classes, balance, np.random.default_rng(0))
    assert classes[rows].mean() == pytest.approx(rare_share, abs=0.01)
    assert (len(set(rows)) == len(classes)) == (balance == 0)


def test_a_groups_rows_share_a_batch():
    rng, groups = np.random.default_rng(0), np.tile(np.arange(300), 4)
    batches = shuffled_batches(rng.permutation(1200), groups % 7, 8, rng, groups=groups)
    assert sorted(np.concatenate(batches)) == list(range(1200))
    assert {len(set(groups[rows])) for rows in batches} == {2}
