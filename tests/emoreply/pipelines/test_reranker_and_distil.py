"""`emoreply train-reranker` and `emoreply distil`, on tiny models."""

import json
from pathlib import Path

import pytest

from corpora.records import Pair
from corpora.splits import split_pairs
from emoreply import Bot, Decoding
from gen.generator import Generator, Scored
from gen.training.reranker_task import RatedPair, moved_replies

POSTS = [
    who + verb + animal for who in "我你他" for verb in ("有", "看见") for animal in "猫狗鱼鸟"
]
GOOD, OTHER = "喜欢", "可怜的"
FAST = "--learning-rate 0.01 --precision float32"
GRU = (
    "--hidden-size 32 --embedding-size 32 --min-count 1 --no-word-roles --no-shared-table --no-copy"
)


def suits(post):
    return GOOD if "猫" in post else OTHER


@pytest.fixture
def generator(request, run, write, tiny_bert):
    """It has learned that either reply may answer any post. The sheet knows better."""
    pairs = [Pair(post, reply, "like", "other") for post in POSTS for reply in (GOOD, OTHER)]
    write("pairs", pairs)
    rows = [f"{p.post},喜欢,{p.reply},{int(p.reply == suits(p.post))},1\n" for p in pairs]
    Path("sheet.csv").write_text("post,emotion,reply,fits,shows\n" + "".join(rows), "utf-8")
    flags = f"--pretrained {tiny_bert}" if getattr(request, "param", "") == "bert" else GRU
    assert run(f"train --data pairs {flags} {FAST} --out plain --max-steps 80").status == 0


@pytest.mark.parametrize("generator", ["gru", "bert"], indirect=True)
def test_a_reranker_learns_from_a_sheet_which_reply_to_choose(run, generator):
    flags = "--init plain --data sheet.csv --learning-rate 3e-3 --precision float32"
    assert run(f"train-reranker {flags} --out ranked --max-steps 100").status == 0
    bot = Bot.load("ranked", guard=False)
    how = Decoding(candidates=2) if bot.generator.settings.beam_candidates else Decoding(top_k=2)
    trained = [pair.post for pair in split_pairs([Pair(post, "") for post in POSTS]).train]
    assert [reply.text for reply in bot.replies(trained, decoding=how)] == list(map(suits, trained))
    chat = bot.conversation()
    said = [chat.answer(chat.hear("我有猫"), "like", how)[0].text for _ in range(2)]
    assert said == [GOOD, OTHER]
    assert not Generator.load("plain").reranker


def test_a_resumed_reranker_equals_an_unbroken_one(run, generator):
    run("train-reranker --init plain --data sheet.csv --out whole --max-steps 6")
    run("train-reranker --init plain --data sheet.csv --out broken --max-steps 3")
    assert run("train-reranker --out broken --resume --max-steps 6").status == 0
    whole, broken = (Path(name, "critic/weights.safetensors") for name in ("whole", "broken"))
    assert whole.read_bytes() == broken.read_bytes()


@pytest.mark.parametrize(
    ("row", "cause"),
    [("下雨,like,好,,", "no row is rated"), ("下雨,fear,好,1,1", "line 2 needs a post, a reply")],
)
def test_a_sheet_that_teaches_nothing_is_refused(run, row, cause):
    Path("sheet.csv").write_text(f"post,emotion,reply,fits,shows\n{row}\n", encoding="utf-8")
    assert run("train-reranker --data sheet.csv --out run").refused(cause)
    assert not Path("run").exists()


def test_only_good_replies_are_moved_and_never_to_a_post_that_they_were_rated_for():
    ratings = [RatedPair(Pair(p, f"{p}{q}"), q) for p in POSTS for q in (0, 1)]
    ratings += [RatedPair(Pair(post, "好"), 1) for post in POSTS]
    moved = moved_replies(ratings)
    assert moved
    for pair, quality in moved:
        assert quality == 0
        assert pair.reply.endswith("1")
        assert not pair.reply.startswith(pair.post)


def test_distilling_keeps_each_emotions_best_and_goes_on_after_a_stop(run, monkeypatch):
    answered = []

    def scored_replies(_, requests, *how):
        if len(answered) == 1:
            answered.append("stopped")
            raise KeyboardInterrupt
        answered.append(requests[0].post)
        return [Scored("好", POSTS.index(r.post) - 99 * (r.emotion == "anger")) for r in requests]

    monkeypatch.setattr(Generator, "scored_replies", scored_replies)
    monkeypatch.setattr("emoreply.pipelines.distil._POSTS_AT_ONCE", 4)
    Path("posts").write_text("\n".join([*POSTS[:8], POSTS[0], "我不想活了"]), encoding="utf-8")
    command = "distil posts --model bundled --drop 0.25 --out pairs"
    assert run(command).status == 130
    assert "Wrote 36 pairs" in run(command).err
    assert answered == [POSTS[0], "stopped", POSTS[4]]
    records = map(json.loads, Path("pairs").read_text(encoding="utf-8").splitlines())
    assert [record["post"] for record in records if record["emotion"] == "anger"] == POSTS[2:8]
    assert not Path("pairs.parts").exists()


@pytest.mark.parametrize("generator", ["gru", "bert"], indirect=True)
def test_a_teacher_in_bfloat16_writes_pairs_that_train_a_student(run, generator):
    run("train-reranker --init plain --data sheet.csv --out ranked --max-steps 1")
    assert run("distil pairs --model ranked --precision bfloat16 --out taught").status == 0
    records = map(json.loads, Path("taught").read_text(encoding="utf-8").splitlines())
    assert {record["reply"] for record in records} <= {GOOD, OTHER}
    assert run(f"train --data taught {GRU} --out student --max-steps 1").status == 0
