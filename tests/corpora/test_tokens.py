import jieba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.batches import balanced_rows, shuffled_batches
from corpora.dictionary import TOTAL, dictionary
from corpora.normalise import normalise
from corpora.sequences import Sequences
from corpora.starter import starter_pairs
from corpora.tokenizers import learn_tokenizer
from corpora.vocabulary import END, PAD, UNK
from runtime.settings import ModelSettings
from runtime.tokens import learn_tokens


@pytest.fixture(scope="module", params=["characters", "subwords", "words"])
def tokenizer(request):
    return learn_tokenizer(request.param, ["我很开心", "我也很开心", "好累啊"] * 9, subwords=20)


def test_an_emoticon_is_one_token_even_if_never_seen(tokenizer):
    assert tokenizer.split("好累[泪][doge]")[-2:] == ["[泪]", "[doge]"]


@given(st.text("我很开心𠮷😀[泪] ab，") | st.text())
def test_tokens_join_back_into_the_text(tokenizer, text):
    assert "".join(tokenizer.split(normalise(text))) == normalise(text)


def test_a_vocabulary_is_sorted_by_frequency_and_drops_rare_tokens():
    vocabulary = learn_tokens(ModelSettings(tokenizer="characters", min_count=2), ["abb", "bca"])[1]
    assert vocabulary.tokens == ["b", "a"]
    assert vocabulary.encode(["c", "</s>"]) == [UNK, UNK, END]
    assert vocabulary.decode(vocabulary.encode("ab")) == "ab"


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


def test_words_are_jiebas_own():
    whole = jieba.Tokenizer()
    whole.FREQ, whole.total = whole.gen_pfdict(whole.get_dict_file())
    whole.initialized = True
    assert whole.total == TOTAL
    for pair in list(starter_pairs())[::97]:
        assert list(dictionary().cut(pair.post)) == whole.lcut(pair.post)
