import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.emotions import EMOTIONS
from corpora.errors import InputError
from corpora.records import Pair
from corpora.transitions import Transitions


def test_the_choice_is_what_the_mood_makes_likelier_and_not_the_commonest(tmp_path):
    seen = {("anger", "other"): 60, ("anger", "like"): 40, ("other", "other"): 900}
    pairs = [Pair("", "", reply, post) for (post, reply), n in seen.items() for _ in range(n)]
    Transitions.count(pairs).save(tmp_path)
    assert Transitions.load(tmp_path).choose({"anger": 1}, ["other", "like"]) == "like"


def test_a_lean_within_the_noise_does_not_outweigh_sharing_the_mood():
    counts = {"other": {"other": 340, "like": 75}, "like": {"other": 300, "like": 50}}
    assert Transitions(counts).choose({"other": 1}, ["other", "like"]) == "other"


@pytest.mark.parametrize("mood", EMOTIONS)
def test_without_transitions_it_shares_the_mood(tmp_path, mood):
    assert Transitions.load(tmp_path).choose({mood: 1}, EMOTIONS) == mood


names = st.sampled_from(EMOTIONS)


@given(
    st.dictionaries(names, st.dictionaries(names, st.integers(0, 999))), names, st.floats(0.15, 1)
)
def test_whatever_the_data_someone_who_may_be_sad_is_spared(counts, rest, sadness):
    mood = {rest: 1 - sadness} | {"sadness": sadness}
    assert Transitions(counts).choose(mood, EMOTIONS) in ("other", "like", "sadness")


def test_a_model_with_only_hurtful_emotions_will_not_choose():
    with pytest.raises(InputError, match="could hurt"):
        Transitions().choose({"other": 1}, ["anger", "happiness"])


def test_a_stored_models_everyday_labels_count_as_the_emotions_that_they_mean():
    labels = ["快乐", "生气", "难过"]
    assert Transitions({"难过": {"生气": 900}}).choose({"sadness": 1}, labels) == "难过"
    assert Transitions().choose({"anger": 1}, labels) == "生气"
