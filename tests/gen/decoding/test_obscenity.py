import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st

from corpora.text.normalise import normalise
from corpora.text.vocabulary import END, Vocabulary
from gen.decoding.obscenity import NoPhrases, Phrases, is_obscene, obscenities

texts = st.text("abc", min_size=1, max_size=4)


@given(st.lists(texts, min_size=1, max_size=4), st.lists(texts, min_size=1, unique=True), st.data())
def test_a_token_is_banned_just_when_the_reply_would_hold_a_phrase(phrases, tokens, data):
    vocabulary = Vocabulary(tokens)
    phrases = Phrases(phrases, [data.draw(texts) + phrases[0]])
    reply = data.draw(st.lists(st.integers(END + 1, len(vocabulary) - 1), max_size=3))
    assume(not phrases.found_in(vocabulary.decode(reply)))  # search never gets that far
    rule = NoPhrases(phrases, vocabulary, torch.device("cpu"))
    scores = rule(torch.zeros(1, len(vocabulary)), torch.tensor([reply], dtype=torch.long))
    longer = [vocabulary.decode([*reply, token]) for token in range(len(vocabulary))]
    assert scores[0].isinf().tolist() == list(map(phrases.found_in, longer))


def test_a_phrase_may_be_banned_only_as_a_replys_last_words():
    rule = NoPhrases(Phrases(["ab\n"]), Vocabulary("ab"), torch.device("cpu"))
    scores = rule(torch.zeros(2, 6), torch.tensor([[4, 5], [5, 5]]))
    assert scores.isinf().nonzero().tolist() == [[0, END]]


def test_the_list_is_in_normal_form_and_spares_everyday_words():
    phrases = [phrase.strip() for phrase in (*obscenities().banned, *obscenities().innocent)]
    assert all(normalise(f"啊{phrase}") == f"啊{phrase}" for phrase in phrases)
    everyday = "牛奶 性格 妈妈 操场 可靠 草莓 日子 逼真 擦干 滚烫 死心 鸡蛋"
    everyday += " 妈妈的爱 生日你来吗 usb 你妈妈 你妹妹 奶奶的手"
    assert not any(map(is_obscene, everyday.split()))
    assert all(map(is_obscene, ["尼玛", "卧槽啊", "妈的", "你妹", "妈妈的爱，妈的"]))


@pytest.mark.parametrize(
    ("text", "obscene"),
    [(text, False) for text in ("宝妈的日常", "辣妈的", "我日常", "我操心", "为我操碎了心")]
    + [(text, True) for text in ("我操", "我日，", "我操牛啊", "让我操你", "我操心，我操")],
)
def test_search_and_the_check_of_a_text_agree_on_what_may_follow_a_phrase(text, obscene):
    vocabulary = Vocabulary(sorted({*text, "心", "常"}))
    rule = NoPhrases(obscenities(), vocabulary, torch.device("cpu"))
    reply = torch.tensor([[*(END + 1 + vocabulary.tokens.index(c) for c in text), END]])
    steps = [rule(torch.zeros(1, len(vocabulary)), reply[:, :n]) for n in range(reply.shape[1])]
    blocked = any(scores[0, token].isinf() for scores, token in zip(steps, reply[0], strict=True))
    assert blocked == is_obscene(text) == obscene


def test_a_phrase_that_no_token_could_make_harmless_is_never_begun():
    rule = NoPhrases(Phrases(["x"], unless={"ab": "c"}), Vocabulary("ab"), torch.device("cpu"))
    assert rule(torch.zeros(1, 6), torch.tensor([[4]])).isinf().nonzero().tolist() == [[0, 5]]
