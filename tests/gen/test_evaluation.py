import pytest
import sacrebleu

from classify.classifier import Verdict
from corpora.records import Pair
from gen.evaluation.references import References
from gen.evaluation.scores import evaluate

REPLIES = [
    Pair("放假了", "我很开心", "happiness"),
    Pair("下雨了", "我很开心", "happiness"),
    Pair("放假了", "气死我了", "anger"),
    Pair("下雨了", "我很开心", "anger"),
]


class KeywordJudge:
    emotions = ("anger", "happiness")

    def classify(self, texts):
        return [Verdict(text, "happiness" if "开心" in text else "anger", {}) for text in texts]


def scored(replies, references=()):
    return evaluate(replies, KeywordJudge(), References(references))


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
