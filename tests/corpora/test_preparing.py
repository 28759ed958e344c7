import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.cache import cached
from corpora.errors import log
from corpora.tokenised import tokenise
from corpora.tokenizers import Characters
from corpora.vocabulary import Vocabulary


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


@pytest.mark.parametrize(
    ("content", "settings", "reused"), [("a", 1, True), ("b", 1, False), ("a", 2, False)]
)
def test_the_cache_goes_by_content_and_settings(
    tmp_path, monkeypatch, caplog, content, settings, reused
):
    monkeypatch.setattr("corpora.cache._WORTH_KEEPING", 0)
    monkeypatch.setattr(log, "propagate", True)
    (path := tmp_path / "corpus").write_text("a")
    cached(lambda: log.warning("Skipped 1.") or "first", [path], 1)
    path.write_text(content)
    assert cached(lambda: "second", [path], settings) == ("first" if reused else "second")
    assert caplog.messages.count("Skipped 1.") == 1 + reused
