"""The bundled generator through the API, the chat and batch generation."""

import json
import pickle
from pathlib import Path

import pytest

from benchmarks.quality.controls import controls
from corpora.catalogue.loading import load_pairs
from corpora.emotions import EMOTIONS
from corpora.records import Pair
from corpora.text.normalise import normalise
from corpora.text.vocabulary import UNK
from emoreply import Bot, Decoding, InputError, Judge, bundled
from emoreply.scorers import load_scorers
from gen.baselines import SENTENCES
from gen.decoding.obscenity import is_obscene
from gen.evaluation.references import References
from gen.evaluation.scores import ScoredReplies

POST = "我昨天丢掉了工作"
POSTS = [POST, "好", "今天下午和好久不见的老同学去公园散步，聊起了很多小时候的事情，时间过得真快啊"]
SEARCHES = [Decoding(), Decoding(search="beam"), Decoding(search="sample", seed=3)]


@pytest.fixture(scope="module")
def bot():
    return Bot.load()


@pytest.mark.parametrize("how", SEARCHES, ids=lambda how: how.search)
def test_api_chat_and_batch_give_the_same_reply(bot, run, how):
    flags = f"--emotion sadness --search {how.search} --seed {how.seed}"
    reply = bot.reply(POST, emotion="sadness", decoding=how).text
    assert run(f"generate - {flags}", POST).records[0]["reply"] == reply
    assert run(f"chat {flags}", POST).out.split(maxsplit=1) == ["sadness", reply + "\n"]


@pytest.mark.parametrize("how", SEARCHES, ids=lambda how: how.search)
def test_batched_equals_single(bot, how):
    alone = [bot.reply(post, emotion, decoding=how) for post in POSTS for emotion in EMOTIONS[1:]]
    assert (
        bot.replies(POSTS, decoding=how) == alone == bot.replies(POSTS, decoding=how, batch_size=7)
    )


def test_the_seed_changes_sampled_replies(bot):
    one, other = (bot.replies(POSTS, decoding=Decoding(search="sample", seed=n)) for n in (1, 2))
    assert one != other


def test_an_emotion_has_many_spellings_and_a_wrong_one_gets_the_list(bot):
    assert len({bot.reply(POST, name) for name in ["anger", "Anger", "angry", "愤怒", "4", 4]}) == 1
    for name in ["7", "angy"]:
        with pytest.raises(InputError, match="like, sadness"):
            bot.reply(POST, name)


def test_spacing_and_script_change_neither_reply_nor_verdict(bot):
    spellings = ["我很开心", "我 很 开心", "我 很 开 心", "我很開心"]
    assert len({reply.text for reply in bot.replies(spellings, "like")}) == 1
    first, *others = Judge.load().classify(spellings)
    assert all(verdict.probabilities == pytest.approx(first.probabilities) for verdict in others)


@pytest.mark.parametrize("post", ["𠮷😀abc", "好" * 500, "？！。"])
def test_odd_posts_get_a_reply(bot, post):
    assert all(reply.text.strip() for reply in bot.replies([post]))


@pytest.mark.parametrize("how", SEARCHES, ids=lambda how: how.search)
def test_a_model_that_favours_unk_never_writes_it(how):
    bot = Bot.load(guard=False)
    for bias in (bot.generator.network.output_bias, bot.generator.network.opener_bias):
        bias.data[UNK] += 30  # as it decodes to nothing, a reply of it would be empty
    assert all(reply.text for reply in bot.replies(["𠮷😀"], decoding=how))


@pytest.mark.parametrize("model", ["bundled", "retrieval:pairs"])
def test_a_bot_that_has_replied_can_be_pickled(run, write, toy_pairs, model):
    write("pairs", toy_pairs)
    bot = Bot.load(model)
    before = bot.reply(POST), bot.replies(POSTS)
    copy = pickle.loads(pickle.dumps(bot))
    assert (copy.reply(POST), copy.replies(POSTS)) == before


def test_records_carry_the_post_as_typed_and_its_line(run):
    records = run("generate -", '你好, "世界"\n\n我 很 開心\n').records
    assert [(r["line"], r["post"], r["emotion"]) for r in records] == [
        (line, post, emotion)
        for line, post in [(1, '你好, "世界"'), (3, "我 很 開心")]
        for emotion in EMOTIONS[1:]
    ]


def test_every_format_holds_the_same_replies_and_scores_the_same(run):
    Path("posts").write_text("\n".join(POSTS), encoding="utf-8")
    for flags in ["--out a.jsonl", "--out a.tsv", "--out a.csv", "--out a.json --format ecg"]:
        assert run(f"generate posts {flags}").status == 0
    submission = json.loads(Path("a.json").read_bytes())
    assert [item["emo"] for item in submission] == list("12345") * len(POSTS)
    scores = run("evaluate a.jsonl a.tsv a.csv a.json --references a.jsonl --json").records
    assert [score["overall"] for score in scores] == [scores[0]["overall"]] * 4
    assert scores[0]["overall"]["bleu"] == pytest.approx(100)


def test_a_post_that_was_answered_once_for_each_reference_is_scored_once(run):
    replies = run("generate - --model fixed", "下雨了\t带伞\n下雨了\t真烦\n放假了\t真好").out
    assert run("evaluate - --json", replies).records[0]["overall"]["replies"] == 10


def test_the_chat_goes_on_after_half_a_character_and_a_wrong_command(bot, run):
    typed = "好".encode()[:2] + f"\n/angy\n/愤怒\n{POST}\n/quit\n{POST}\n".encode()
    result = run("chat --emotion like", typed)
    assert result.status == 0
    assert "no emotion 'angy'" in result.err
    assert [line.split()[0] for line in result.out.splitlines()] == ["like", "anger"]
    assert result.out.endswith(bot.reply(POST, "anger").text + "\n")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("generate missing.txt", "no such file"),
        ("generate posts --model nowhere", "has no model.json"),
        (f"generate posts --model {bundled.JUDGE}", "holds a classifier"),
        ("generate posts --emotion 7", "choose from"),
        ("generate posts --out posts", "also an input"),
        ("generate posts --batch-size 0", "--batch-size must be"),
        ("generate posts --search beam --temperature 2", "does nothing with --search beam"),
        ("generate posts --beam 2", "does nothing with --search auto"),
        ("evaluate posts", "no reply"),
        ("generate posts --out a.xlsx", "not be a workbook"),
        ("reply", "no command"),
        ("generate posts --bach-size 2", "--bach-size"),
        ("generate posts --batch-size two", "--batch-size"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(run, command, cause):
    Path("posts").write_text(POST, encoding="utf-8")
    result = run(command)
    assert result.refused(cause), result
    assert len(result.err.removeprefix("Read posts: a text a line.\n").splitlines()) == 1
    assert Path("posts").read_text(encoding="utf-8") == POST


def test_swearing_is_not_quoted_back_unless_that_is_allowed(bot):
    posts = [f"这个{word}太过分了" for word in ("混蛋", "人渣", "傻逼", "贱人", "白痴", "脑残")]

    def swears(how):
        return any(is_obscene(reply.text) for reply in bot.replies(posts, decoding=how))

    assert not swears(Decoding())
    assert swears(Decoding(clean=False))


def test_the_proxy_puts_apt_replies_above_each_way_of_cheating():
    good = [Pair(normalise(p.post), p.reply, p.emotion) for p in load_pairs("starter")[::301]]
    fixed = [Pair(pair.post, SENTENCES["like"], "like") for pair in good]
    scorers = load_scorers()

    def proxy(replies):
        return ScoredReplies(replies, scorers).evaluate(References([])).overall.proxy

    assert proxy(good) > 2 * max(map(proxy, [fixed, *controls(good).values()]))


def test_two_batches_and_one_more_post_get_five_records_each_in_order(run):
    posts = [f"{'好' * (9 - number)}天气" for number in range(9)]
    records = run("generate - --batch-size 4 --search sample", "\n".join(posts)).records
    assert [(r["post"], r["emotion"]) for r in records] == [
        (p, e) for p in posts for e in EMOTIONS[1:]
    ]


def test_a_posts_control_sequences_do_not_reach_a_terminal(run, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    for command in (
        "generate - --format tsv",
        "generate -",
        "classify -",
        "data - --out -",
        "chat",
    ):
        result = run(command, "你好\x1b]0;title\x07\x9b2J，今天天气不错")
        assert result.out
        assert not set("\x1b\x07\x9b") & set(result.out + result.err)


def test_a_bad_last_line_is_refused_before_any_reply(run):
    assert run("generate -", "post\temotion\n" + "好\t1\n" * 1500 + "好\t9").refused("line 1502")
