import numpy as np
import pytest
import sacrebleu

from classify.classifier import Verdict
from corpora.records import Pair
from gen.evaluation.bootstrap import estimate
from gen.evaluation.diversity import is_echo, template
from gen.evaluation.measures import FLUENT, Scorers
from gen.evaluation.references import References
from gen.evaluation.scores import ScoredReplies

REPLIES = [
    Pair("放假了", "我很开心", "happiness"),
    Pair("下雨了", "我很开心", "happiness"),
    Pair("放假了", "气死我了", "anger"),
    Pair("下雨了", "我很开心", "anger"),
]


class KeywordJudge:
    emotions = ("anger", "happiness")

    def classify(self, texts):
        return [
            Verdict(text, "happiness" if "开心" in text else "anger", {FLUENT: 1}) for text in texts
        ]


class SureMatcher:
    def relevance(self, pairs):
        return np.ones(len(pairs))


def scored_replies(replies):
    return ScoredReplies(replies, Scorers(KeywordJudge(), KeywordJudge(), SureMatcher(), "fake"))


def scored(replies, references=()):
    return scored_replies(replies).evaluate(References(references))


def test_an_emoticon_alone_does_not_pass_for_an_emotion():
    scores = scored([Pair("放假了", "哦[开心]", "happiness")]).overall
    assert (scores.emotion_accuracy, scores.accuracy_without_emoticons) == (1, 0)


def test_copied_runs_do_not_make_replies_distinct_or_earn_proxy_points():
    scores = scored([Pair(f"{x}了", f"{x}，好开心", "happiness") for x in ["放假", "下班"]]).overall
    assert (scores.distinct_replies, scores.distinct_frames, scores.proxy) == (1, 0.5, 0)
    assert template(Pair("我家的猫，真懒", "你家的猫真可爱")) == "你可爱"
    assert is_echo(Pair("今天放假了", "放假了，今天！"))
    assert not is_echo(Pair("今天放假了", "放假真好"))


def test_the_interval_is_the_textbooks_and_more_replies_to_a_post_do_not_narrow_it():
    values, posts = np.arange(400) % 2.0, list(map(str, range(400)))
    assert estimate(values, posts) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)
    assert estimate(values.repeat(5), np.repeat(posts, 5).tolist()) == estimate(values, posts)


def test_a_gain_is_paired_by_post_and_emotion_whatever_the_order():
    better = [Pair("下雨了", "可恶", "anger"), Pair("没问过", "哦", "happiness"), *REPLIES[:3]]
    assert (
        scored_replies(better).gains_over(scored_replies(REPLIES))["emotion_accuracy"].mean == 0.25
    )
    assert set(scored_replies(REPLIES[::-1]).gains_over(scored_replies(REPLIES)).values()) == {
        (0, 0, 0)
    }


def test_accuracy_and_diversity_for_each_emotion_and_overall():
    result = scored(REPLIES)
    happy = result.emotions["happiness"]
    assert (happy.emotion_accuracy, happy.distinct_1, happy.distinct_2) == (1, 3 / 6, 2 / 4)
    assert result.emotions["anger"].emotion_accuracy == 0.5
    assert (result.overall.emotion_accuracy, result.overall.distinct_replies) == (0.75, 0.5)
    assert result.overall.bleu is None


@pytest.mark.parametrize("replies", [REPLIES, [Pair("好吗", "好")]])
def test_references_score_100_against_themselves(replies):
    assert scored(replies, replies).overall.bleu == pytest.approx(100)


def test_bleu_is_sacrebleus_over_the_references_of_the_same_post_and_emotion():
    references = [
        Pair("放 假 了", "我 也 很 开心", "happiness"),
        Pair("放假了", "我很开心啊", "happiness"),
        Pair("放假了", "气死人了", "anger"),
        Pair("放假了", "气死我了", "sadness"),
    ]
    expected = sacrebleu.corpus_bleu(
        ["我很开心", "气死我了"], [["我也很开心", "气死人了"], ["我很开心啊", None]], tokenize="zh"
    )
    result = scored(REPLIES, references)
    assert (result.overall.bleu, result.overall.with_references) == (expected.score, 2)
    assert "tok:zh" in result.bleu_signature


def test_spacing_and_script_change_no_score():
    respelt = [Pair(p.post, " ".join(p.reply).replace("开", "開"), p.emotion) for p in REPLIES]
    assert scored(respelt, REPLIES[1:]) == scored(REPLIES, REPLIES[1:])


def test_an_empty_reply_shows_no_emotion():
    assert scored([Pair("下雨了", "", "anger")]).overall.emotion_accuracy == 0


def test_an_emotion_that_the_judge_lacks_is_named_and_not_scored():
    result = scored([*REPLIES, Pair("下雨了", "请带伞", "polite")])
    assert result.unknown_to_judge == ["polite"]
    assert result.emotions["polite"].emotion_accuracy is None
    assert result.overall.emotion_accuracy == 0.75
