"""The bundled judge through the API, `classify` and `label`, and training another."""

import re
import shutil
from pathlib import Path

import pytest

from corpora.emotions import EMOTIONS
from corpora.records import Pair, Utterance
from corpora.splits import split_dialogues
from emoreply import Judge, bundled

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


SMALL = "train-classifier --data texts --hidden-size 16 --learning-rate 0.02 --batch-size 16"


@pytest.fixture
def texts(write, toy_pairs):
    texts = [Utterance(pair.post + pair.reply, pair.emotion) for pair in toy_pairs]
    write("texts", texts)
    return texts


def test_a_student_learns_from_a_file_of_verdicts_but_not_of_held_out_texts(run, write, texts):
    sure = {"like": 0, "sadness": 0, "anger": 1}
    new = [f"{who}滚滚滚" for who in "甲乙丙丁戊己庚辛"]
    judged = new + [f"{text.text}！" for text in texts]
    write("verdicts", [Utterance(text, "anger", probabilities=sure) for text in judged])
    held_out = sum(map(len, split_dialogues([text] for text in texts)[1:]))
    result = run(f"{SMALL} --distil verdicts --out own --max-steps 30")
    assert f"{held_out} more are held out" in result.err
    assert "Distilling" in run("train-classifier --out own --resume --max-steps 60").err
    assert run("classify - --model own", "滚滚滚").records[0]["emotion"] == "anger"


@pytest.mark.usefixtures("texts")
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--distil texts", "needs probabilities for like, sadness, anger"),
        ("--distil odd", "numbers from 0 to 1"),
        ("--tuned-layers 2", "leaves --tuned-layers nothing to do"),
        ("--encoder some/bert --subwords 9", "leaves --subwords nothing to do"),
        ("--vectors glove --unlabelled texts", "leaves --unlabelled nothing to do"),
    ],
)
def test_what_a_classifier_cannot_learn_from_is_refused(run, flags, cause):
    Path("odd").write_text('{"text": "a", "probabilities": {"like": "high"}}')
    assert run(f"{SMALL} {flags}").refused(cause)


@pytest.mark.slow
def test_a_pretrained_encoder_is_tuned_on_top_and_then_needs_its_source_no_more(run, texts):
    from transformers import BertConfig, BertModel

    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({*"".join(t.text for t in texts)}),
    ]
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    bert = BertModel(BertConfig(vocab_size=len(tokens), num_hidden_layers=2, **sizes))
    bert.save_pretrained("bert")
    Path("bert/vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    result = run(f"{SMALL} --encoder bert --tuned-layers 1 --max-steps 100 --out own")
    assert "accuracy 1.000" in result.out
    shutil.rmtree("bert")
    judge = Judge.load("own")
    assert judge.classify(["我有猫别再提猫"])[0].emotion == "anger"
    layers = zip(judge.network.encoder.transformer.encoder.layer, bert.encoder.layer, strict=True)
    assert [a.output.dense.weight.equal(b.output.dense.weight) for a, b in layers] == [True, False]


def test_ket_carries_its_knowledge_shows_its_concepts_and_can_be_the_judge(run, write, toy_pairs):
    write("texts", [Utterance(pair.post + pair.reply, pair.emotion) for pair in toy_pairs])
    write("pairs", toy_pairs[:12])
    Path("triples").write_text("RelatedTo\t喜欢\t小朋友\nRelatedTo\t可怜\t看见", encoding="utf-8")
    Path("vad").write_text("喜欢\t0.9\t0.6\t0.5\n可怜\t0.1\t0.4\t0.2", encoding="utf-8")
    flags = "--knowledge triples --lexicon vad --hidden-size 16 --max-steps 60 --learning-rate 0.01"
    assert "4 edges" in run(f"train-classifier --arch ket --data texts {flags} --out ket").err
    Path("triples").unlink()
    records = run("classify texts --model ket --concepts").records
    shown = {(edge["word"], edge["concept"]) for record in records for edge in record["concepts"]}
    assert shown
    assert shown <= {("喜欢", "小朋友"), ("小朋友", "喜欢"), ("可怜", "看见"), ("看见", "可怜")}
    ours, usual = (run(f"evaluate pairs --json {flag}").records[0] for flag in ("--judge ket", ""))
    assert ours["overall"]["emotion_accuracy"] > usual["overall"]["emotion_accuracy"]
    assert ours["signature"] != usual["signature"]
    assert run("classify texts --concepts").refused("only a KET")


def test_metric_learning_draws_siblings_together_and_pictures_them(run, write, toy_pairs):
    write("texts", [Utterance(pair.post + pair.reply, pair.emotion) for pair in toy_pairs])
    Path("families").write_text('{"odd": ["like", "anger"], "alone": ["sadness"]}')
    flags = "--data texts --families families --hidden-size 16 --max-steps 60 --learning-rate 0.02"
    said = run(f"train-classifier --arch hyperbolic {flags} --out run").err
    siblings, others = map(float, re.search(r"siblings (\S+), others (\S+)\. ", said).groups())
    assert siblings > others + 0.3
    assert ">odd<" in Path("run/space.svg").read_text(encoding="utf-8")


def test_every_turn_of_a_very_long_dialogue_is_scored(run, write):
    write("turns", [Utterance(f"第{number}句", dialogue="one") for number in range(700)])
    assert len(run(f"classify turns --model {bundled.MOOD}").records) == 700
