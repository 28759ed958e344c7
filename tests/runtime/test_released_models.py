"""Models that a release stored open in every later one, and give the same outputs."""

import json
import shutil
from pathlib import Path

import pytest

from emoreply import Bot, Decoding, Judge
from emoreply.cli import main

STORED = Path(__file__).parents[1] / "fixtures" / "format-1"
OUTPUTS = json.loads((STORED / "outputs.json").read_bytes())


@pytest.mark.parametrize("how", [Decoding(search="beam"), Decoding(search="sample", temperature=2)])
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
