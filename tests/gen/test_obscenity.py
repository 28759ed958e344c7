import torch
from hypothesis import given
from hypothesis import strategies as st

from corpora.normalise import normalise
from corpora.vocabulary import Vocabulary
from gen.obscenity import obscene_phrases, without_phrases

texts = st.text("abc", min_size=1, max_size=4)


@given(st.lists(texts, min_size=1, max_size=4), st.lists(texts, min_size=1, unique=True), st.data())
def test_a_token_is_banned_just_when_the_reply_would_hold_a_phrase(phrases, tokens, data):
    vocabulary = Vocabulary(tokens)
    reply = data.draw(st.lists(st.integers(0, len(vocabulary) - 1), max_size=3))
    rule = without_phrases(phrases, vocabulary, torch.device("cpu"))
    scores = rule(torch.zeros(1, len(vocabulary)), torch.tensor([reply], dtype=torch.long))
    longer = [vocabulary.decode([*reply, token]) for token in range(len(vocabulary))]
    assert scores[0].isinf().tolist() == [any(p in text for p in phrases) for text in longer]


def test_the_list_is_in_normal_form_and_spares_everyday_words():
    phrases = obscene_phrases()
    assert all(normalise(f"啊{phrase}") == f"啊{phrase}" for phrase in phrases)
    everyday = "牛奶 性格 妈妈 操场 可靠 草莓 日子 逼真 擦干 滚烫 死心 鸡蛋"
    assert not [phrase for phrase in phrases if phrase in everyday]
