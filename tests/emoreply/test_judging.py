"""The bundled judge through the API, `classify` and `label`, and training another."""

import pytest

from corpora.emotions import EMOTIONS
from corpora.records import Pair, Utterance
from emoreply import Judge

PLAIN = {
    "明天上午九点开会": "other",
    "这件衣服真漂亮，我好喜欢": "like",
    "好难过，想哭": "sadness",
    "气死我了！": "anger",
    "哈哈哈，今天太开心了": "happiness",
}


def test_the_judge_knows_plain_cases_and_says_the_same_twice():
    judge = Judge.load()
    verdicts = judge.classify(PLAIN)
    assert {verdict.text: verdict.emotion for verdict in verdicts} == PLAIN
    assert judge.classify(PLAIN) == verdicts


def test_classify_prints_a_record_for_each_text(run):
    records = run("classify -", "\n".join(PLAIN)).records
    assert {record["text"]: record["emotion"] for record in records} == PLAIN
    for record in records:
        assert tuple(record["probabilities"]) == EMOTIONS
        assert sum(record["probabilities"].values()) == pytest.approx(1, abs=1e-4)


def test_label_fills_gaps_and_keeps_given_labels(run, write):
    write("pairs", [Pair("气死我了！", "好难过，想哭"), Pair("气死我了！", "好难过，想哭", "like")])
    labels = [(r["post_emotion"], r["emotion"]) for r in run("label pairs").records]
    assert labels == [("anger", "sadness"), ("anger", "like")]


def test_a_classifier_trains_on_the_users_own_labels_and_is_then_a_model(run, write, toy_pairs):
    names = {"like": "polite", "sadness": "polite", "anger": "blunt"}
    write("texts", [Utterance(p.post + p.reply, names[p.emotion]) for p in toy_pairs])
    sizes = "--hidden-size 16 --embedding-size 16 --learning-rate 0.02 --batch-size 16"
    result = run(f"train-classifier --arch aghmn --data texts --out own --max-steps 60 {sizes}")
    assert "accuracy 1.000" in result.out
    assert run("classify - --model own", "我有猫别再提猫").records[0]["emotion"] == "blunt"


def test_can_gru_trains_on_a_file_of_dialogues_with_its_own_split_and_vectors(run, tmp_path):
    rows = [
        f"{split},{n},{text},{label}"
        for split in ("train", "Valid", "test")
        for n, label in enumerate(["good", "bad"] * 3)
        for text in (f"{label} news {split} {n}", "really")
    ]
    (tmp_path / "turns").write_text("\n".join(["split,dialogue,text,label", *rows]))
    (tmp_path / "glove").write_text("good 1 0 0\nbad 0 1 0\nreally 0 0 1\n")
    flags = "--arch can-gru --data turns --vectors glove --freeze-vectors --hidden-size 30"
    run(f"train-classifier {flags} --out own --learning-rate 0.01 --max-steps 30")
    result = run("train-classifier --out own --resume --max-steps 60")
    assert "12 texts scored: accuracy 1.000" in result.out
    vectors = Judge.load("own").network.embedding.weight
    assert (vectors.shape[1], vectors.count_nonzero()) == (3, 3)
