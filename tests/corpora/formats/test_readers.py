import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.errors import InputError
from corpora.formats.hints import FileHints
from corpora.formats.readers import read_pairs, read_records, read_utterances
from corpora.formats.writers import write_records, write_submission, write_table
from corpora.records import Pair, Utterance, dialogues_of

PAIRS = [Pair("下雨了", "真烦", "anger"), Pair("放假了", "太好了", "happiness")]
TABLE = "post,reply,emotion\n下雨了,真烦,anger\n放假了,太好了,happiness\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "file"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ";"),
        TABLE.replace("\n", "\r\n"),
        "我的语料,,\n\n" + TABLE + ",,\n",
        "标签,回复,原文\n愤怒,真烦,下雨了\n开心,太好了,放假了",
        ' Label ,Notes,"POST",Response\n4.0,x,下雨了,真烦\nHappy,y,放假了,太好了',
        "下雨了\t真烦\t4\n\n放假了\t太好了\t5",
        "下雨了,4,真烦\n放假了,5,太好了",
        '{"post":"下雨了","reply":"真烦","emotion":4}\n{"post":"放假了","reply":"太好了","label":"5"}',
        '[{"post":"下雨了","emo":"4","res":"真烦"},\n{"post":"放假了","emo":"5","res":"太好了"}]',
    ],
)
def test_layouts_of_one_table_read_alike(saved, content):
    assert list(read_pairs(saved(content))) == PAIRS
    assert read_records(saved(content)) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encodings_read_alike(saved, encoding):
    assert list(read_pairs(saved(TABLE, encoding))) == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        '[[["下 雨", 2], ["真 烦", "4"]], [["下 雨", 2, 0], ["好", 1, 3]]]',
        '[[["下 雨", 2], ["真 烦", "4"]],\n[["下 雨", 2], ["好", 1]]\n]',
        json.dumps([[["下 雨", 2, 0], [["真 烦", 4, 0], ["好", 1, 0]]]], indent=2),
        "下 雨\t2\t真 烦\t4\n下 雨\t2\t好\t1",
    ],
)
def test_the_tasks_formats_carry_both_labels(saved, content):
    expected = [Pair("下 雨", "真 烦", "anger", "sadness"), Pair("下 雨", "好", "like", "sadness")]
    assert list(read_pairs(saved(content))) == expected


@pytest.mark.parametrize(
    "content", ['["一","二","三"]\n["四","五"]', '[["一","二","三"],["四","五"]]']
)
def test_a_dialogue_gives_a_pair_for_adjacent_turns(saved, content):
    assert list(read_pairs(saved(content))) == [
        Pair("一", "二"),
        Pair("二", "三"),
        Pair("四", "五"),
    ]


def test_a_post_a_line_comes_back_as_typed_with_its_line(saved):
    posts = ['[泪]他说,"好', "", "内容", "null", "今天,开心", "一\u2028二"]
    read = list(read_utterances(saved("\n".join(posts))))
    assert [(u.line, u.text) for u in read] == [(n, p) for n, p in enumerate(posts, 1) if p]


@pytest.mark.parametrize("content", ['["一", "二", "三"]', "8\t一\n9\t二\n10\t三"])
def test_listed_or_numbered_posts_are_all_posts(saved, content):
    assert [post.text for post in read_utterances(saved(content))] == ["一", "二", "三"]


def test_the_tasks_test_file_may_label_its_posts(saved):
    assert list(read_utterances(saved("下 雨\t2\n放 假\t5"))) == [
        Utterance("下 雨", "sadness"),
        Utterance("放 假", "happiness"),
    ]


def test_bare_quotes_in_tab_separated_chat_swallow_no_row(saved):
    pairs = list(read_pairs(saved('"你好\t嗯\n再见"\t哦')))
    assert pairs == [Pair('"你好', "嗯"), Pair('再见"', "哦")]


def test_a_quoted_newline_stays_in_its_cell_and_later_lines_keep_their_numbers(saved):
    read = list(read_utterances(saved('text,labels\n"一\n二",1\n三,2')))
    assert [(u.line, u.text) for u in read] == [(2, "一\n二"), (4, "三")]


def test_a_dialogue_column_groups_turns(saved):
    read = list(read_utterances(saved("dialogue,text\n1,甲\n1,乙\n2,丙\n,丁\n,戊")))
    assert [len(turns) for turns in dialogues_of(read)] == [2, 1, 1, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("post,reply\n", "no records"),
        ("<!DOCTYPE html><html>404</html>", "web page"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0", "LFS"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\xff\xfe", "not a text file"),
        (TABLE + "你好,好,7\n", "line 4: '7' is not an emotion"),
        (TABLE + "你,好,好,1\n", "line 4 has 4 columns"),
        (TABLE + '"你好,好,1\n', "line 4: .*quotation"),
        ('{"post":"a","reply":"b"}\n{"post":', "line 2 is not valid JSON"),
        ('{"post":"a"}', "line 1 has a text but no reply"),
        ("你好\n再见", "no reply"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=f"file: .*{cause}"):
        list(read_pairs(saved(content)))


texts = st.text("好的 ,;\"'=@\n\u2028\x85a1", min_size=1).filter(str.strip)


@pytest.mark.parametrize("write", [write_records, write_table])
@given(st.lists(st.builds(Pair, texts, texts, st.just("like"), line=st.just(1)), min_size=1))
def test_what_we_write_reads_back(tmp_path_factory, write, pairs):
    path = tmp_path_factory.getbasetemp() / "written"
    with path.open("w", encoding="utf-8", newline="") as stream:
        write(pairs, stream)
    assert list(read_pairs(path)) == pairs


def test_a_bare_cr_in_a_cell_that_we_write_ends_no_row(saved):
    write_table([Pair("一\r二", "好", "like")], stream := io.StringIO(), separator=",")
    assert list(read_pairs(saved(stream.getvalue()))) == [Pair("一\n二", "好", "like")]


def test_a_table_holds_no_formula():
    write_table([Pair("=1+1", "@好", "like", line=1)], stream := io.StringIO())
    assert stream.getvalue().split("\n")[1] == "1\t'=1+1\tlike\t'@好\t"


def test_a_submission_has_ids_and_segmented_replies():
    write_submission([Pair("下雨了", "今天天气不好", "sadness")], stream := io.StringIO())
    assert json.loads(stream.getvalue()) == [{"post": "下雨了", "emo": "2", "res": "今天天气 不好"}]


def test_everyday_names_are_our_emotions_unless_they_are_kept(tmp_path):
    labels = ["生气", "難過", "伤心", "快乐", "JOY", "憤怒", "喜歡"]
    path = tmp_path / "pairs"
    path.write_text("".join(f"帖{n}\t回{n}\t{x}\n" for n, x in enumerate(labels)), encoding="utf-8")
    usual = ["anger", "sadness", "sadness", "happiness", "happiness", "anger", "like"]
    assert [pair.emotion for pair in read_pairs(path)] == usual
    kept = read_pairs(path, FileHints(keep_labels=("伤心", "Joy")))
    assert [pair.emotion for pair in kept] == [*usual[:2], "伤心", "happiness", "joy", *usual[5:]]


def test_the_probabilities_of_synonyms_add_up(tmp_path):
    path = tmp_path / "verdicts"
    record = '{"text": "唉", "probabilities": {"难过": 0.25, "伤心": 0.25, "joy": 0.5}}'
    path.write_text(record, encoding="utf-8")
    assert next(read_utterances(path)).probabilities == {"sadness": 0.5, "happiness": 0.5}
