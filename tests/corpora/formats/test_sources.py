"""Files as people save them, and the limits on them."""

import gzip
import io
import json
import re
import tracemalloc
import zipfile

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.errors import InputError
from corpora.formats.hints import FileHints
from corpora.formats.plain_text import LONGEST_LINE, decoded
from corpora.formats.readers import read_pairs, read_records, read_utterances
from corpora.records import Pair

ROWS = [["下雨了", "真烦", "anger"], ["NA", "123", "like"], ["null", "好\u2028的\x85", "other"]]
PAIRS = [Pair(*row) for row in ROWS]
HEADER = ["post", "reply", "emotion"]


def table(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def edited(content, edit):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return zipped(**{name: edit(archive.read(name)) for name in archive.namelist()})


def strict(part):
    usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    return re.sub(usual, rb"purl.oclc.org/ooxml/\1/", part)


def parquet(rows):
    records = [dict(zip(["prompt", "output", "label"], row, strict=True)) for row in rows]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), content := io.BytesIO())
    return content.getvalue()


def with_entities():
    archive = zipfile.ZipFile(io.BytesIO(workbook(pairs=[HEADER, *ROWS])))
    parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet2.xml"
    parts[name] = b'<!DOCTYPE x [<!ENTITY a "aaaa">]>' + parts[name]
    return zipped(**parts)


@pytest.fixture
def read(tmp_path):
    def read(content, **hints):
        (tmp_path / "f").write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_pairs(tmp_path / "f", FileHints(**hints)))

    return read


CLEAN = table([HEADER, *ROWS])
FORMS = {
    "gzip": gzip.compress(CLEAN.encode("gb18030")),
    "zip": zipped(**{"a/": "", "a/pairs.csv": CLEAN, "__MACOSX/a/._pairs.csv": "x"}),
    "xlsx": workbook(
        pairs=[["语料"], [], ["回复", "标签", "原文"], *([r, e, p] for p, r, e in ROWS)]
    ),
    "xlsx with notes": workbook(notes=[["说明"]], pairs=[HEADER, *ROWS]),
    "xlsx with numbers": workbook(pairs=[ROWS[0], ["NA", 123, 1], ROWS[2]]),
    "zipped xlsx": zipped(book=workbook(pairs=ROWS)),
    "strict xlsx": edited(workbook(pairs=[HEADER, *ROWS]), strict),
    "parquet": parquet(ROWS),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN.replace(",", "\t")).encode("utf-16-be"),
    "spaced": table([HEADER, *ROWS], ", "),
    "fenced": f"```csv\n{CLEAN}```\n",
    "title with a quote": '"我的" 语料\n' + CLEAN,
    "title, no header": "语料\n" + table(ROWS, "\t"),
    "trailing separator": table([[*row, ""] for row in ROWS], "\t"),
    "joined files": "\ufeff".join(["", table([HEADER, ROWS[0]]), table([HEADER, *ROWS[1:]])]),
    "fenced JSON": f"```json\n{json.dumps([dict(zip(HEADER, r, strict=True)) for r in ROWS])}\n```",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_records(read, form):
    assert read(FORMS[form]) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_file_reads_whole_wherever_the_sample_ends(read, encoding, shift):
    post = "今天的天气真不错，我们去公园散步吧" * 40
    pairs = read(("a" * shift + f"{post}\t{post}\n" * 500).encode(encoding))
    assert (len(pairs), pairs[-1]) == (500, Pair(post, post))


@pytest.mark.parametrize(
    ("content", "flag", "hint"),
    [
        (workbook(old=[HEADER, ROWS[0]], new=[HEADER, *ROWS]), "--sheet", {"sheet": "new"}),
        (
            table([["7", "x", *row] for row in ROWS]),
            "--columns",
            {"columns": "-,-,post,reply,label"},
        ),
        (
            table([["原文", "回复", "情感", "标签"], *([*row, "x"] for row in ROWS)]),
            "--columns",
            {"columns": "post,reply,emotion,-"},
        ),
        (
            table([["甲", "乙", "丙", "丁"], *([*row, "x"] for row in ROWS)]),
            "--header",
            {"columns": "post,reply,emotion,-", "header": 1},
        ),
    ],
    ids=["two sheets", "unnamed columns", "two label columns", "own header"],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(read, content, flag, hint):
    with pytest.raises(InputError, match=flag):
        read(content)
    assert read(content, **hint) == PAIRS


def test_labels_that_begin_far_down_a_file_are_labels(read):
    pairs = read("好\t嗯\t\n" * 3000 + "好\t嗯\t2\n" * 3000)
    assert (pairs[0], pairs[-1]) == (Pair("好", "嗯"), Pair("好", "嗯", "sadness"))


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("谢谢\n".encode("gbk"), "谢谢"),
        (
            b"\x80".join(part.encode("gbk") for part in ("这个价格", "5，太贵了")),
            "这个价格€5，太贵了",
        ),
        ("這個要5€，太貴了".encode("cp950"), "這個要5€，太貴了"),
        ("привет".encode(), "привет"),
        ("café".encode(), "café"),
    ],
)
def test_a_short_text_reads_rightly_as_windows_saves_it(tmp_path, content, text):
    (tmp_path / "f").write_bytes(content)
    assert next(read_utterances(tmp_path / "f")).text == decoded(content).strip() == text


def test_a_merged_cell_counts_in_each_of_its_rows(read):
    book = openpyxl.Workbook()
    for row in [HEADER, ["甲", "一", "like"], [None, "二", "anger"], ["乙", "三"], ["丙", "四"]]:
        book.active.append(row)
    for area in ("A2:A3", "C3:C4"):
        book.active.merge_cells(area)
    book.save(content := io.BytesIO())
    found = [(pair.post, pair.emotion) for pair in read(content.getvalue())]
    assert found == [("甲", "like"), ("甲", "anger"), ("乙", "anger"), ("丙", None)]


def test_an_emoji_that_a_workbook_stores_as_two_halves_is_whole(read):
    assert read(workbook(pairs=[HEADER, ["好_xD83D__xDE00_", "嗯"]])) == [Pair("好😀", "嗯")]


def test_a_text_that_a_program_stored_as_a_formula_is_read_as_typed(read):
    assert read(workbook(pairs=[HEADER, ["=。=", "嗯"]])) == [Pair("=。=", "嗯")]


def test_columns_leave_json_alone(read):
    assert read('{"post": "好", "reply": "嗯"}', columns="post,reply") == [Pair("好", "嗯")]


def test_the_separator_can_be_given(read):
    assert read("好,好;嗯\n对,对;哦", separator="semicolon")[0] == Pair("好,好", "嗯")


def test_a_quoted_tab_stays_in_its_cell(read):
    assert read('post\treply\n"一\t二"\t三') == [Pair("一\t二", "三")]


@pytest.mark.parametrize("label", ["", "NaN", "NA", "#N/A", "null"])
def test_a_missing_label_is_no_label(read, label):
    assert read(f"post,reply,emotion\n好,嗯,{label}") == [Pair("好", "嗯")]


def test_rows_that_are_passed_over_are_reported(read, caplog, monkeypatch):
    monkeypatch.setattr("corpora.errors.log.propagate", True)
    read("语料\n第一批\n" + CLEAN + CLEAN)
    assert caplog.messages == [
        "Skipped 2 above the table (first at line 1, 2).",
        "Skipped 1 repeating the header (first at line 7).",
    ]


REFUSED = {
    "2 files": zipped(a=CLEAN, b=CLEAN),
    "cut or damaged": gzip.compress(CLEAN.encode())[:-12],
    "archive is cut": zipped(a=CLEAN)[:40] + zipped(a=CLEAN)[45:],
    "within an archive": gzip.compress(gzip.compress(CLEAN.encode())),
    "unpacks to over": gzip.compress(b"\n" * 2**20) * 500,
    "XML entities": with_entities(),
    "this is XML": '<?xml version="1.0"?><!DOCTYPE x [<!ENTITY a "a">]><x>&a;</x>',
    "line 2 is over 1,000,000": "好\t嗯\n" + "a" * (LONGEST_LINE + 1),
    "nested too deeply": "[" * 100_000 + '"',
    "record 2 is not valid JSON": '[{"post": "好", "reply": "嗯"}, {"post": "',
    "more follows": '[{"post": "好", "reply": "嗯"}] [',
    "old .xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100),
    "Parquet file is cut": parquet(ROWS)[:-20],
    "line 4 is damaged": "下雨了\t带把伞\n".encode() * 3 + "吃什么\t面条".encode("gbk"),
    "line 400001 is damaged": "好\t嗯\n".encode() * 400_000 + b"\xff\t\xe5",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_by_name(read, cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("array", [False, True])
def test_a_long_file_is_read_in_constant_memory(tmp_path, array):
    def peak(count):
        posts = [{"text": "x" * 5000}] * count
        content = json.dumps(posts) if array else "\n".join(post["text"] for post in posts)
        (tmp_path / "f").write_text(content)
        tracemalloc.start()
        assert sum(1 for _ in read_utterances(tmp_path / "f")) == count
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(12_000) < 1.5 * peak(3000)


PIECES = [*'\t\n\r,;"[]{}: 4好', "post", "reply", "\ufeff", "```", "null", "\x00"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode) | st.binary())
def test_any_bytes_give_records_or_a_refusal(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "any").write_bytes(content)
    try:
        outcome = read_records(path)[0].line
    except InputError as error:
        outcome = str(error).startswith(str(path))
    assert outcome
