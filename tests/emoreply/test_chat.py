"""The chat, and the choice of an emotion from the user's mood."""

import pytest

from emoreply import Bot, Decoding

GLAD, SAD = "终于放假了，太开心了！", "好难过，考试没过"


@pytest.fixture(scope="module")
def bot():
    return Bot.load()


def lines(run, *typed):
    return [line.split() for line in run("chat", "\n".join(typed)).out.splitlines()]


@pytest.mark.parametrize(("post", "mood"), [(GLAD, "happiness"), (SAD, "sadness")])
def test_api_chat_and_batch_sense_the_same_mood_and_give_the_same_reply(bot, run, post, mood):
    reply = bot.reply(post)
    assert reply.mood == reply.emotion == mood
    assert bot.conversation().reply(post) == reply
    assert lines(run, post) == [[mood, "->", mood, reply.text]]
    (record,) = run("generate - --emotion auto", post).records
    assert (record["reply"], record["emotion"], record["post_emotion"]) == (reply.text, mood, mood)


def test_a_posts_own_label_is_taken_for_its_mood(run):
    (record,) = run("generate - --emotion auto", f"{GLAD}\tsadness").records
    assert record["emotion"] == "sadness"


def test_the_mood_is_read_in_the_light_of_the_conversation(bot):
    def sadness_after(post):
        (conversation := bot.conversation()).hear(post)
        return conversation.hear("是啊").mood_in_context["sadness"]

    assert sadness_after(SAD) > sadness_after(GLAD)


def test_five_and_again_answer_the_last_post(bot, run):
    first, again, *five = lines(run, "/other", GLAD, "/again", "/five")
    assert first[0] == again[0] == "other"
    assert first != again
    assert five == [[reply.emotion, reply.text] for reply in bot.replies([GLAD])]


def test_a_conversation_never_says_the_same_twice(bot, run):
    conversation = bot.conversation()
    assert len({conversation.reply(GLAD).text for _ in range(5)}) == 5
    said = [text for _, text in lines(run, "/like", GLAD, "/again", GLAD, "/again", "/new", GLAD)]
    assert len(set(said[:4])) == 4
    assert said[4] == said[0]


def test_a_baseline_repeats_itself_but_not_for_again(run):
    result = run("chat --model fixed --emotion like", f"{GLAD}\n/again\n{GLAD}")
    assert len(result.out.splitlines()) == 2
    assert "no other reply" in result.err


def test_the_strength_can_be_set_and_a_wrong_one_changes_nothing(bot, run):
    found = lines(run, "/all", "/strength 0", "/strength much", "/strength 99", GLAD)
    assert [text for _, text in found] == [
        r.text for r in bot.replies([GLAD], decoding=Decoding(strength=0))
    ]


def test_it_names_its_model_and_explains_itself(run):
    result = run("chat --model fixed", "/help\n/again\n/strength 2")
    for said in ("Model: fixed", "/five", "type a post first", "does no search"):
        assert said in result.err
