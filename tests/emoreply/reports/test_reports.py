"""`evaluate --report` and `data --report`"""

import re
from pathlib import Path

from corpora.records import Pair

HOSTILE = "<script>alert(1)</script><img src=x>"


def table_row(page, after, name):
    row = page.partition(after)[2].partition(f"<tr><th>{name}</th>")[2].partition("<tr>")[0]
    return re.findall(r"\d+%", row.partition("</table>")[0])


def test_the_evaluation_holds_the_confusions_and_users_text_stays_text(run, write):
    replies = ["气死我了", "气死我了", "气死我了", "太开心了"]
    write("<i>", [Pair(f"{HOSTILE}{n}", reply, "anger") for n, reply in enumerate(replies)])
    assert run("evaluate <i> --report r.html").status == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert table_row(page, "Requested against judged", "anger") == ["75%", "25%"]
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<img|<i>|https?://", page)


def test_the_corpus_report_holds_the_transitions(run, write):
    emotions = ["like", "sadness", "sadness", "sadness"]
    write("pairs", [Pair(f"帖{n}", HOSTILE, name, "anger") for n, name in enumerate(emotions)])
    assert run("data pairs --report r.html").status == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert table_row(page, "Emotion transitions", "anger") == ["25%", "75%"]
    assert not re.search(r"<script|<img|model-labelled", page)


def test_a_report_never_replaces_its_input(run, write):
    write("pairs", [Pair("好", "嗯", "like", "like")])
    before = Path("pairs").read_bytes()
    assert [run(f"{name} pairs --report pairs").status for name in ("data", "evaluate")] == [2, 2]
    assert Path("pairs").read_bytes() == before
