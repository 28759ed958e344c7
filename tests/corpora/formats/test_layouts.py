"""Data as it is published: which column is what, dialogues, and when we ask."""

import json
import re

import pytest

from corpora.errors import InputError
from corpora.formats.hints import FileHints
from corpora.formats.readers import read_pairs, read_posts, read_records, read_utterances
from corpora.records import Pair, Utterance

A, B, C, D, E = "电梯坏了", "那就走楼梯", "周末去哪", "去江边吧", "行,带上风筝"
PAIRS = [Pair(A, B), Pair(C, D), Pair(D, E)]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file"):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def chat(key, role, text, *turns):
    return {key: [{role: speaker, text: said} for speaker, said in turns]}


@pytest.mark.parametrize(
    "content",
    [
        f"页码,帖子id,作者,发布时间,微博内容,点赞数\n1,4200001,甲,2023-05-01 10:00,{A},2\n"
        f"1,4200002,乙,,{C},0",
        f"昵称,内容,点赞数\n小王,{A},3\n小李,{C},8",
        f"微博内容,转发,评论\n{A},3,12\n{C},0,7",
        f"编码,顾客原话,金额\nA001,{A},3\nA002,{C},8",
        f"4200907,1,{A}\n4200512,0,{C}",
        f"2023-05-01\t{A}\n2023-05-02\t{C}",
        f"1\t{A}\n2\t{C}",
        f"id,bid,正文,@用户,点赞数\n4201\t,Ab1x,{A},,3\n4202\t,Cd2y,{C},,5",
        f"review\n{A}\n{C}",
        [{"mid": 7, "正文": A}, {"mid": 8, "正文": C}],
        {"version": 2, "data": [{"tweet": A}, {"tweet": C}]},
    ],
)
def test_ids_dates_counts_and_headings_are_never_texts(saved, content):
    assert read_records(saved(content)) == [Utterance(A), Utterance(C)]


@pytest.mark.parametrize(
    "content",
    [
        f"text,source,reply\n{A},iPad,{B}",
        f"src,tgt\n{A},{B}",
        f"{A} | {B}",
        [{"instruction": A, "input": "", "output": B}],
        [chat("conversations", "from", "value", ("human", A), ("gpt", B), ("human", C))],
        chat("messages", "role", "content", ("system", C), ("user", A), ("assistant", B)),
        chat("messages", "role", "content", ("user", [{"text": A}]), ("assistant", B)),
        [{"role": "client", "content": A}, {"role": "counselor", "content": B}],
        {"conversation": [{"human": A, "assistant": B}]},
        [{"question": A, "answers": [{"user": "小王", "answer_text": B}]}],
        [{"dialog_id": "0_0", "content": [A, B]}],
        {"post": {"0": A}, "reply": {"0": B}},
        {"columns": ["post", "reply"], "index": [0], "data": [[A, B]]},
        f"买家问题,客服话术\n{A},{B}",
    ],
)
def test_one_pair_in_many_shapes(saved, content):
    assert read_records(saved(content)) == list(read_pairs(saved(content))) == [Pair(A, B)]


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n\n{C}\n{D}\n{E}\n",
        "E\nM 电梯/坏/了\nM 那/就/走/楼梯\nE\nM 周末/去哪\nM 去/江边/吧\nM 行/,/带上/风筝",
        f"{A} __eou__ {B} __eou__\n{C} __eou__ {D} __eou__ {E} __eou__",
        [[A, B], [C, D, E]],
        {"d1": [A, B], "d2": [C, D, E]},
    ],
)
def test_two_dialogues_give_three_pairs(saved, content):
    found = read_records(saved(content))
    assert found == list(read_pairs(saved(content))) == PAIRS
    assert found[0].dialogue != found[1].dialogue == found[2].dialogue


def test_labelled_turns_stay_whole_and_give_labelled_pairs(saved):
    turns = [("A", A, "anger"), ("B", B, "neutral"), ("B", C, "sad")]
    path = saved([[{"speaker": s, "utterance": u, "emotion": e} for s, u, e in turns]])
    assert [(t.text, t.dialogue) for t in read_records(path)] == [(A, "1"), (B, "1"), (C, "1")]
    assert list(read_pairs(path)) == [Pair(A, B, "other", "anger")]


def test_roles_count_in_a_table_too(saved):
    path = saved(f"dialogue,role,text\n1,system,{C}\n1,user,{A}\n1,assistant,{B}")
    assert list(read_pairs(path)) == [Pair(A, B)]
    assert [post.text for post in read_posts(path)] == [A]


def test_empathetic_dialogues_have_their_labels_and_commas(saved):
    rows = [
        f"c:{n // 2},{e},Some story.,Oh_comma_ {n}."
        for n, e in enumerate(["sad"] * 2 + ["proud"] * 2)
    ]
    turns = read_records(saved("\n".join(["conv_id,context,prompt,utterance", *rows])))
    assert turns[::3] == [
        Utterance("Oh, 0.", "sadness", "c:0"),
        Utterance("Oh, 3.", "proud", "c:1"),
    ]


def test_lists_under_a_splits_name_keep_it(saved):
    found = read_records(saved({"train": [[A, B]], "valid": [[C, D, E]]}))
    assert [pair.split for pair in found] == ["train", "dev", "dev"]


@pytest.mark.parametrize(
    ("instructions", "posts"), [([A, C], [f"{A}\n{D}", f"{C}\n{E}"]), ([A, A], [D, E])]
)
def test_alpacas_input_follows_its_instruction_unless_all_have_the_same(saved, instructions, posts):
    pairs = zip(instructions, (D, E), strict=True)
    path = saved([{"instruction": i, "input": more, "output": B} for i, more in pairs])
    assert [pair.post for pair in read_pairs(path)] == posts


@pytest.mark.parametrize(
    ("content", "posts"),
    [
        (f"{A}\n{B}\n\n{C}\n{D}", [A, B, C, D]),
        (f"{A}\nHi, Tom\n{C}", [A, "Hi, Tom", C]),
        ([[A, B], [C, D, E]], [A, C, D]),
        (chat("messages", "role", "content", ("user", A), ("assistant", B), ("user", C)), [A, C]),
    ],
)
def test_the_posts_of_dialogues(saved, content, posts):
    assert [post.text for post in read_posts(saved(content))] == posts


@pytest.mark.parametrize(
    ("content", "record"),
    [
        (f"原文,回复,回复情绪\n{A},{B},愤怒", Pair(A, B, "anger")),
        ([[A, B, "sadness"]], Pair(A, B, "sadness")),
        (f"{A}\t难过\n{C}\t生气", Utterance(A, "sadness")),
        (f"{A}\t负面\n{C}\t正面\n" * 4, Utterance(A, "负面")),
        (f'disgust,"新品"就是旧货\nanger,{A}', Utterance('"新品"就是旧货', "disgust")),
        (
            f"4201,5,走了8,000步,真累\n4202,4,{A}\n4203,2,{C}",
            Utterance("走了8,000步,真累", "happiness"),
        ),
        (f"{A} | {E}\n{C} | {E}", Pair(A, E)),
    ],
)
def test_labels_and_bare_marks(saved, content, record):
    assert read_records(saved(content))[0] == record


def test_commas_between_two_texts_divide_only_a_csv_file(saved):
    lines = [f"{A},{B}", f"{C},{D}"]
    plain, table = (saved("\n".join(lines), name) for name in ("posts.txt", "pairs.csv"))
    assert read_records(plain) == list(read_posts(plain)) == list(map(Utterance, lines))
    assert [post.text for post in read_posts(table)] == [A, C]
    with pytest.raises(InputError, match="--separator"):
        list(read_pairs(plain))
    assert list(read_pairs(plain, FileHints(separator="comma"))) == read_records(table) == PAIRS[:2]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        (f"label,review\n1,{A}\n0,{C}", Utterance(A, "good")),
        (f"{A}\t0\n" * 3000 + f"{C}\t1", Utterance(A, "bad")),
        ([{"text": C, "label": n} for n in range(4)], Utterance(C, "name0")),
        (f"问题,提问,回复\n{A},{C},{B}", Pair(A, B)),
        (f"said,heard\n{A},{B}\n{C},{D}", Pair(A, B)),
        ([{"said": A, "heard": B}], Pair(A, B)),
        (f"{A}\t{B}\t{C}", Pair(A, B)),
        (f",0,1\n0,{A},{B}\n1,{C},{D}", Pair(A, B)),
    ],
)
def test_a_refusal_shows_the_first_row_and_a_flag_that_works(saved, content, first):
    with pytest.raises(InputError, match=f"{A}|{C}") as refusal:
        list(read_utterances(saved(content)))
    flag, value = re.search(r"as in --(\w+)[ =]([^ ]*[^ ,])", str(refusal.value)).groups()
    assert read_records(saved(content), FileHints(**{flag: value}))[0] == first


def test_a_row_can_be_a_dialogue(saved):
    path = saved(f"1\t{A}\t{B}\n0\t{C}\t{D}\t{E}")
    assert list(read_pairs(path, FileHints(columns="-,turns"))) == PAIRS


def test_a_wrong_name_in_columns_is_refused_and_yaml_by_its_name(saved):
    with pytest.raises(InputError, match="--columns names promt"):
        read_records(saved([{"prompt": A, "output": B}]), FileHints(columns="post=promt"))
    with pytest.raises(InputError, match="YAML"):
        read_records(saved(f"- - {A}\n  - {B}", "chat.yml"))


def test_it_says_how_it_read_all_but_our_own_format(saved, caplog, monkeypatch):
    monkeypatch.setattr("corpora.errors.log.propagate", True)
    read_records(saved([{"post": A, "reply": B}]))
    read_records(saved(f"post,reply\n{A},{B}"))
    assert not caplog.messages
    read_records(path := saved(f"原文,来源,回复\n{A},iPad,{B}"))
    assert caplog.messages == [f"Read {path}: 原文 as post, 回复 as reply; left out 来源."]
