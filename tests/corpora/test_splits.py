import random

import pytest

from corpora import splits
from corpora.cleaning import clean_pairs, describe_skipped
from corpora.errors import InputError
from corpora.records import Pair, Utterance
from corpora.splits import post_hash, split_dialogues, split_pairs, stable_hash


def posts_of(parts):
    return [{post_hash(pair.post) for pair in part} for part in parts]


@pytest.mark.parametrize("count", [3, 4, 50, 1000])
def test_a_post_stays_on_one_side_however_it_is_spelt(count):
    spellings = ["第{}天很开心", "第 {} 天 很 開 心", "第{}天，很开心！"]
    pairs = [
        Pair(form.format(n), f"好{k}") for n in range(count) for k, form in enumerate(spellings)
    ]
    sides = posts_of(split_pairs(clean_pairs(pairs, replies_per_post=30)[0]))
    assert all(sides)
    assert sum(map(len, sides)) == count


def test_the_split_ignores_order_and_survives_growth():
    pairs = [Pair(f"第{n}天", "好") for n in range(7000)]
    before = posts_of(split_pairs(pairs[:6000]))
    after = posts_of(split_pairs(random.Random(0).sample(pairs, len(pairs))))
    assert all(old <= new for old, new in zip(before, after, strict=True))
    assert len(after[1]) == pytest.approx(140, abs=35)


def test_too_few_posts_are_refused():
    with pytest.raises(InputError, match="3 or more different posts"):
        split_pairs([Pair("一", "好"), Pair("二", "好")])


def test_every_row_left_out_is_accounted_for(monkeypatch):
    monkeypatch.setattr(splits, "_reserved", lambda: {post_hash("考题") >> 192})
    rows = [
        ("一", "甲"),
        ("一 ", "甲"),
        ("一", "乙"),
        ("一", "丙"),
        ("@谁", "好"),
        ("考 題！", "好"),
    ]
    pairs = [Pair(*row, line=line) for line, row in enumerate(rows, 1)]
    kept, skipped = clean_pairs(pairs, replies_per_post=2)
    assert kept == [Pair("一", "甲"), Pair("一", "乙")]
    assert describe_skipped(skipped) == [
        "1 repeated (first at line 2)",
        "1 past 2 replies to one post (first at line 4)",
        "1 without a post or a reply (first at line 5)",
        "1 holding an ecg-rated post (first at line 6)",
    ]


def test_texts_split_by_hash_and_no_spelling_of_a_held_out_text_trains():
    texts = [f"第{n}天很开心" for n in range(200)]
    rows = [Utterance(text, "like") for text in texts + [t.replace("开", "開") for t in texts]]
    rows += [Utterance(" ".join(text), "anger") for text in texts]
    train, dev, test = ([turns[0] for turns in part] for part in split_dialogues([u] for u in rows))
    assert {stable_hash(u.text) % 10 for u in test} == {0}
    assert {stable_hash(u.text) % 10 for u in dev} == {1}
    assert {u.emotion for u in train + dev + test if "开" in u.text} == {"anger"}

    def days(utterances):
        return {"".join(filter(str.isdigit, u.text)) for u in utterances}

    assert not days(train) & days(dev + test)


def test_a_files_own_splits_are_kept_and_no_held_out_post_trains():
    given = [Pair(f"帖{n}", "回", split=name) for n, name in enumerate(["train"] * 9 + ["test"])]
    leak, dev = Pair("帖9", "别的", split="train"), Pair("另一帖", "回", split="dev")
    assert split_pairs([*given, leak, dev]) == (given[:9], [dev], given[9:])
    train, chosen, test = split_pairs([*given, leak])
    assert chosen
    assert (sorted(train + chosen, key=given.index), test) == (given[:9], given[9:])
