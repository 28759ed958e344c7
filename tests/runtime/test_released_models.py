"""Models that a release stored open in every later one, and give the same outputs."""

import json
import shutil
from pathlib import Path

import pytest

from classify.classifier import Classifier
from corpora.text.tokenizers import Characters
from corpora.text.vocabulary import Vocabulary
from emoreply import Bot, Decoding, Judge
from emoreply.cli import main
from gen.generator import Generator

STORED = Path(__file__).parents[1] / "fixtures" / "format-1"
OUTPUTS = json.loads((STORED / "outputs.json").read_bytes())
EVERYDAY = STORED.with_name("0.2.0")  # its labels are 生气, 难过, 伤心 and joy
EVERYDAY_OUTPUTS = json.loads((EVERYDAY / "outputs.json").read_bytes())
PARAMETER_ORDER = json.loads((EVERYDAY / "parameter_order.json").read_bytes())
SEARCHES = [Decoding(search="beam"), Decoding(search="sample", temperature=2)]


@pytest.mark.parametrize("how", SEARCHES)
def test_the_generator_gives_the_same_replies(how):
    replies = Bot.load(STORED / "generator").replies(OUTPUTS["posts"], decoding=how)
    assert [reply.text for reply in replies] == OUTPUTS[how.search]


def test_the_classifier_gives_the_same_verdicts():
    verdicts = Judge.load(STORED / "classifier").classify_dialogues([OUTPUTS["turns"]])
    for verdict, stored in zip(verdicts, OUTPUTS["probabilities"], strict=True):
        assert verdict.probabilities == pytest.approx(stored, abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "command", "steps"),
    [("generator", "train", 150), ("classifier", "train-classifier", 25)],
)
def test_their_runs_resume(kind, command, steps, toy_pairs, tmp_path, monkeypatch, capsys):
    records = [{"post": p.post, "reply": p.reply, "emotion": p.emotion} for p in toy_pairs]
    if kind == "classifier":
        records = [
            {"text": text, "emotion": pair.emotion, "dialogue": number}
            for number, pair in enumerate(toy_pairs)
            for text in (pair.post + pair.reply, "是啊")
        ]
    monkeypatch.chdir(tmp_path)
    Path("toy.jsonl").write_text("\n".join(map(json.dumps, records)))
    shutil.copytree(STORED / kind, "run")
    assert main([command, "--resume", "--out", "run", "--max-steps", str(steps + 1)]) == 0
    assert f"Stopped at step {steps + 1}" in capsys.readouterr().err


def test_a_generator_keeps_labels_that_new_data_would_merge():
    bot = Bot.load(EVERYDAY / "generator", guard=False)
    assert bot.emotions == EVERYDAY_OUTPUTS["emotions"]
    for how in SEARCHES:
        replies = bot.replies(EVERYDAY_OUTPUTS["posts"], decoding=how)
        assert [reply.text for reply in replies] == EVERYDAY_OUTPUTS[how.search]
    asked = ["难过", "伤心", "生气", "anger", "生氣"]
    assert [bot.reply("我有猫", name).emotion for name in asked] == [*asked[:2], *["生气"] * 3]


def test_a_posts_label_reaches_that_generator_as_it_was_typed(capsys):
    command = ["generate", EVERYDAY / "pairs.tsv", "--model", EVERYDAY / "generator"]
    assert main([*map(str, command), "--emotion", "joy"]) == 0
    records = map(json.loads, capsys.readouterr().out.splitlines())
    assert {record["post_emotion"] for record in records} == {"难过", "joy"}


def test_ket_keeps_its_labels_and_judges_replies_by_them(capsys):
    verdicts = Judge.load(EVERYDAY / "ket").classify_dialogues([EVERYDAY_OUTPUTS["turns"]])
    for verdict, stored in zip(verdicts, EVERYDAY_OUTPUTS["probabilities"], strict=True):
        assert verdict.probabilities == pytest.approx(stored, abs=1e-5)
    command = ["evaluate", EVERYDAY / "pairs.tsv", "--judge", EVERYDAY / "ket", "--json"]
    assert main(list(map(str, command))) == 0
    scores = json.loads(capsys.readouterr().out)
    assert list(scores["emotions"]) == EVERYDAY_OUTPUTS["emotions"]
    assert not scores["unknown_to_judge"]


@pytest.mark.parametrize(
    "command",
    [
        "train --resume --out generator --max-steps",
        "train-classifier --resume --out ket --max-steps",
    ],
)
def test_runs_with_such_labels_resume_again_and_again(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(EVERYDAY, tmp_path / "stored"))
    for steps in ("151", "152"):
        assert main([*command.split(), steps]) == 0
        assert f"Stopped at step {steps}" in capsys.readouterr().err


def test_a_generator_with_such_labels_starts_a_new_run(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EVERYDAY, tmp_path / "stored"))
    flags = "--init generator --data pairs.tsv --out next --max-steps 1"
    assert main(["train", *flags.split()]) == 0
    assert Bot.load("next").emotions == EVERYDAY_OUTPUTS["emotions"]


@pytest.mark.parametrize("name", PARAMETER_ORDER)
def test_networks_make_their_weights_in_the_order_that_checkpoints_know(name):
    """The optimisers' state is stored by position, so another order would resume with a mix-up."""
    stored = PARAMETER_ORDER[name]
    kind = Generator if stored["kind"] == "generator" else Classifier
    vocabularies = dict.fromkeys(["text", "post", "reply"], Vocabulary("ab"))
    model = kind(kind.settings_type(**stored["settings"]), ["a", "b"], Characters(), vocabularies)
    assert list(dict(model.network.named_parameters())) == stored["parameters"].split()
