"""`emoreply train`, on tiny models."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch

from corpora.records import Pair
from emoreply import Bot, InputError
from gen.generator import Generator
from gen.settings import PRESETS
from runtime.folder import WEIGHTS
from runtime.training.trainer import CHECKPOINT

TINY = "train --data pairs --hidden-size 8 --embedding-size 8 --max-reply-length 6 --samples 4"


@pytest.fixture(autouse=True)
def pairs(write, toy_pairs):
    write("pairs", toy_pairs)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_quick_start_continues_the_bundled_model_and_overwrites_nothing(run):
    result = run("train --max-steps 2")
    assert "from the bundled model" in result.err
    assert "--data weibo" in result.err
    assert "overall" in result.out
    before = contents("runs")
    assert run("train --max-steps 2").status == 0
    assert len(list(Path("runs").iterdir())) == 2
    assert before.items() < contents("runs").items()


def test_pairs_without_labels_are_labelled_and_it_says_so(run, write, toy_pairs):
    write("pairs", [Pair(pair.post, pair.reply) for pair in toy_pairs])
    assert "the bundled judge is labelling" in run(f"{TINY} --out run --max-steps 2").err
    assert "like" in Bot.load("run").emotions


def test_the_ecm_preset_trains_and_keeps_its_lexicon(run):
    run(f"{TINY} --preset ecm --samples 0 --min-count 1 --out run --max-steps 2")
    model = Generator.load("run")
    words = model.network.external_memory.lexicon.nonzero()[:, 0]
    assert "喜欢" in model.vocabularies["reply"].decode(words)


def test_a_file_of_vectors_starts_the_embedding(run):
    Path("glove").write_text("猫 1 0 0\n狗 1 0 0\n鱼 0 0 1\n", encoding="utf-8")
    run(f"{TINY} --embedding-size 2 --vectors glove --learning-rate 1e-9 --out run --max-steps 1")
    model = Generator.load("run")
    cat, dog, fish, _ = model.network.reply_embedding.weight[
        model.vocabularies["reply"].encode("猫狗鱼")
    ]
    assert (cat - dog).norm() < 1e-5 < 0.1 < (cat - fish).norm()


def test_running_out_of_memory_gets_one_line(run, monkeypatch):
    monkeypatch.setattr("gen.generator.build_network", lambda *_: torch.empty(2**60))
    assert run(TINY).refused("out of memory")


def test_a_pretrained_generator_learns_the_pairs_resumes_and_starts_another_run(run, tiny_bert):
    flags = f"--pretrained {tiny_bert} --adapter-rank 8 --learning-rate 4e-3 --batch-size 24"
    run(f"train --data pairs {flags} --out whole --max-steps 100")
    run(f"train --data pairs {flags} --out broken --max-steps 30")
    assert run("train --out broken --resume --max-steps 100").status == 0
    assert Path("whole", WEIGHTS).read_bytes() == Path("broken", WEIGHTS).read_bytes()
    assert run("train --data pairs --init whole --out next --max-steps 1").status == 0
    replies = Bot.load("next", guard=False).replies(["你看见鱼"])
    assert [reply.text for reply in replies] == ["喜欢鱼", "可怜的鱼", "别再提鱼"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--preset bert --hops 1", "leaves --hops nothing to do"),
        ("--adapter-rank 4", "leaves --adapter-rank nothing to do"),
        ("--pretrained .", "could not fetch"),
    ],
)
def test_flags_that_suit_only_the_other_kind_of_generator_are_refused(run, flags, cause):
    assert run(f"train --data pairs {flags}").refused(cause)


def test_flags_override_a_preset(run):
    run(f"{TINY} --preset babbling --hops 1 --out run --max-steps 2")
    sizes = {"hidden_size": 8, "embedding_size": 8, "max_reply_length": 6, "samples": 4}
    assert Generator.stored_settings(Path("run")) == replace(PRESETS["babbling"], hops=1, **sizes)


def test_resuming_needs_only_the_folder_and_ends_on_the_same_weights(run):
    run(f"{TINY} --out whole --max-steps 20 --seed 5")
    run(f"{TINY} --out broken --max-steps 10 --seed 5")
    assert run("train --out broken --resume --max-steps 20").status == 0
    assert Path("whole", WEIGHTS).read_bytes() == Path("broken", WEIGHTS).read_bytes()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{TINY} --out run", "is not empty"),
        ("train --out run --resume --hops 1", "--hops is 2"),
        ("train --out run --resume --batch-size 8", "--batch-size is 64"),
        ("train --data pairs --init run --hidden-size 10", "--hidden-size is 8"),
        ("train --data starter --init run", "has no emotion"),
        ("train --resume", "needs --out"),
        ("train --data pairs --hidden-size 100000", "below 10000"),
    ],
)
def test_what_would_harm_a_run_is_refused(run, command, cause):
    run(f"{TINY} --out run --max-steps 2")
    before = contents(".")
    assert run(command).refused(cause)
    assert contents(".") == before


def test_resuming_on_other_data_is_refused_and_harms_nothing(run, write, toy_pairs):
    run(f"{TINY} --out run --max-steps 2")
    write("others", toy_pairs[3:])
    assert run("train --out run --resume --data others").refused("data has changed")
    assert run("train --out run --resume --max-steps 3").status == 0


def test_a_run_without_its_checkpoint_is_not_started_over(run):
    run(f"{TINY} --out run --max-steps 2")
    Path("run", CHECKPOINT).unlink()
    assert run("train --out run --resume").refused(CHECKPOINT)


def test_a_model_of_one_emotion_refuses_the_others_by_name(run, write, toy_pairs):
    write("pairs", [pair for pair in toy_pairs if pair.emotion == "like"])
    assert run(f"{TINY} --out run --max-steps 2").status == 0
    with pytest.raises(InputError, match="no emotion 'anger'; choose from like"):
        Bot.load("run").reply("我有猫", "anger")


def test_the_users_own_labels_train_and_the_judge_admits_not_knowing_them(run, write, toy_pairs):
    names = {"like": "polite", "sadness": "polite", "anger": "blunt"}
    write("pairs", [replace(pair, emotion=names[pair.emotion]) for pair in toy_pairs])
    assert "does not know blunt, polite" in run(f"{TINY} --out run --max-steps 2").out
    assert [reply.emotion for reply in Bot.load("run").replies(["你好"])] == ["blunt", "polite"]


def test_a_changed_corpus_under_the_same_name_is_prepared_afresh(
    run, write, toy_pairs, monkeypatch
):
    monkeypatch.setattr("corpora.cache._WORTH_KEEPING", 0)
    run(f"{TINY} --out first --max-steps 2")
    assert "prepared before" in run(f"{TINY} --out again --max-steps 2").err
    assert Path("again", WEIGHTS).read_bytes() == Path("first", WEIGHTS).read_bytes()
    write("pairs", [replace(pair, reply=pair.reply + "呀") for pair in toy_pairs])
    run(f"{TINY} --out changed --max-steps 2")
    assert "呀" in Generator.load("changed").vocabularies["reply"].tokens


def test_a_run_stores_how_its_posts_were_answered(run, write, toy_pairs):
    write(
        "pairs",
        [replace(p, post_emotion="other" if p.emotion == "like" else "disgust") for p in toy_pairs],
    )
    run(f"{TINY} --out run --max-steps 2")
    assert Bot.load("run").suiting({"other": 1}) == "like"
