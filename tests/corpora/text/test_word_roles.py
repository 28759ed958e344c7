from hypothesis import given
from hypothesis import strategies as st

from corpora.text.normalise import normalise
from corpora.text.tokenizers import Characters
from corpora.text.word_roles import NO_ROLE, ROLES, word_roles


@given(st.text("我喜欢北极熊[泪]ab 😀！"))
def test_every_token_has_a_role(text):
    tokens = Characters().split(normalise(text))
    roles = word_roles(tokens)
    assert len(roles) == len(tokens)
    assert all(NO_ROLE < role < ROLES for role in roles)


def test_words_of_one_kind_look_alike_and_their_edges_differ():
    assert word_roles("上海") == word_roles("北京") != word_roles("美丽")
    assert len(set(word_roles("北极熊"))) == 3
