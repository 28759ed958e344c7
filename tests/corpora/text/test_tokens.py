import jieba
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.starter import starter_pairs
from corpora.text.dictionary import TOTAL, dictionary
from corpora.text.normalise import normalise
from corpora.text.tokenizers import learn_tokenizer
from corpora.text.vocabulary import END, UNK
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


def test_words_are_jiebas_own():
    whole = jieba.Tokenizer()
    whole.FREQ, whole.total = whole.gen_pfdict(whole.get_dict_file())
    whole.initialized = True
    assert whole.total == TOTAL
    for pair in list(starter_pairs())[::97]:
        assert list(dictionary().cut(pair.post)) == whole.lcut(pair.post)
