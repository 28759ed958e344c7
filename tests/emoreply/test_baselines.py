from corpora.records import Pair
from emoreply import Bot


def test_fixed_replies_ignore_the_post(run):
    records = run("generate - --model fixed", "放假了\n下雨了").records
    assert [r["reply"] for r in records[:5]] == [r["reply"] for r in records[5:]]
    assert run("generate - --model fixed --beam 2", "放假了").refused("does no search")


def test_retrieval_takes_the_clean_reply_to_the_nearest_post_in_that_emotion(run, write):
    rows = [
        ("今天下雨了", "卧槽又下", "anger"),
        ("外面在下雨", "可恶的雨", "anger"),
        ("外面在下雨", "喜欢雨天", "like"),
        ("猫跑了", "坏猫", "anger"),
    ]
    write("pairs", [Pair(*row) for row in rows])
    replies = Bot.load("retrieval:pairs").replies(["今天下雨", "我的猫"], "anger")
    assert [reply.text for reply in replies] == ["可恶的雨", "坏猫"]
    rude = run("generate - --model retrieval:pairs --emotion anger --no-clean", "今天下雨")
    assert rude.records[0]["reply"] == "卧槽又下"
    assert run("generate - --model retrieval", "猫").refused("retrieval:CORPUS")
