import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.emotions import EMOTIONS
from corpora.errors import InputError
from corpora.records import Pair
from corpora.transitions import Transitions
from emoreply.conversation.choice import suitable_emotion


def test_the_choice_is_what_the_mood_makes_likelier_and_not_the_commonest(tmp_path):
    seen = {("anger", "other"): 60, ("anger", "like"): 40, ("other", "other"): 900}
    pairs = [Pair("", "", reply, post) for (post, reply), n in seen.items() for _ in range(n)]
    Transitions.count(pairs).save(tmp_path)
    assert suitable_emotion(Transitions.load(tmp_path), {"anger": 1}, ["other", "like"]) == "like"


def test_a_lean_within_the_noise_does_not_outweigh_sharing_the_mood():
    counts = {"other": {"other": 340, "like": 75}, "like": {"other": 300, "like": 50}}
    assert suitable_emotion(Transitions(counts), {"other": 1}, ["other", "like"]) == "other"


@pytest.mark.parametrize("mood", EMOTIONS)
def test_without_transitions_it_shares_the_mood(tmp_path, mood):
    assert suitable_emotion(Transitions.load(tmp_path), {mood: 1}, EMOTIONS) == mood


names = st.sampled_from(EMOTIONS)


@given(
    st.dictionaries(names, st.dictionaries(names, st.integers(0, 999))), names, st.floats(0.15, 1)
)
def test_whatever_the_data_someone_who_may_be_sad_is_spared(counts, rest, sadness):
    mood = {rest: 1 - sadness} | {"sadness": sadness}
    assert suitable_emotion(Transitions(counts), mood, EMOTIONS) in ("other", "like", "sadness")


def test_a_model_with_only_hurtful_emotions_will_not_choose():
    with pytest.raises(InputError, match="could hurt"):
        suitable_emotion(Transitions(), {"other": 1}, ["anger", "happiness"])


def test_a_stored_models_everyday_labels_count_as_the_emotions_that_they_mean():
    labels = ["快乐", "生气", "难过"]
    assert suitable_emotion(Transitions({"难过": {"生气": 900}}), {"sadness": 1}, labels) == "难过"
    assert suitable_emotion(Transitions(), {"anger": 1}, labels) == "生气"


def test_the_conversations_mood_rules_emotions_out_and_chooses_none():
    assert suitable_emotion(Transitions(), {"other": 1}, EMOTIONS, {"sadness": 1}) == "other"
    assert suitable_emotion(Transitions(), {"happiness": 1}, EMOTIONS, {"sadness": 1}) == "other"
    assert suitable_emotion(Transitions(), {"sadness": 1}, EMOTIONS, {"happiness": 1}) == "sadness"


def test_a_doubtful_mood_gets_a_neutral_reply():
    mood = {"anger": 0.4, "happiness": 0.35, "like": 0.25}
    assert suitable_emotion(Transitions(), mood, EMOTIONS) == "other"
