"""Blind sheets, from writing to scoring."""

import csv
from pathlib import Path

import pytest

from corpora.records import Pair

POSTS = ["放假了", "下雨了", "=1+1"]


@pytest.fixture
def rows(run, write):
    write("first", [Pair(post, "哈 哈", e) for post in POSTS for e in ("like", "anger")])
    write(
        "second",
        [Pair(post, r, e) for post in POSTS for r, e in [("哈哈", "like"), ("哼", "anger")]],
    )
    assert run("ratings write first second --out sheet.csv").status == 0
    with Path("sheet.csv").open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def fill(name, rows, rate, *, encoding="utf-8", separator=","):
    lines = [["My ratings"], [heading.title() for heading in rows[0]]]
    lines += [[*list(row.values())[:4], *rate(row)] for row in reversed(rows)]
    Path(name).write_text("\r\n".join(map(separator.join, lines)), encoding=encoding)


def strictly(row):
    return {"like": ("1", "0"), "anger": ("1", "1") if row["reply"] == "哼" else ("0", "1")}[
        row["emotion"]
    ]


def test_a_sheet_hides_the_systems_and_asks_about_a_shared_reply_once(rows):
    assert len(rows) == 9
    assert {row["reply"] for row in rows} == {"哈哈", "哼"}
    assert rows[-1]["post"] == "'=1+1"
    assert "second" not in Path("sheet.csv").read_text(encoding="utf-8")
    assert (
        len({tuple(row["reply"] + row["emotion"] for row in rows[n : n + 3]) for n in (0, 3, 6)})
        > 1
    )


def test_sheets_are_scored_by_the_tasks_rule_however_they_were_saved(run, rows):
    fill("ann", rows, strictly)
    fill("bo", rows, strictly, encoding="gb18030", separator=";")
    (result,) = run("ratings score ann bo --key sheet.key.json --json").records
    first, second = result["systems"].values()
    assert (first["emotions"], first["fits"]) == ({"like": 1, "anger": 0}, 0.5)
    assert (second["score"][0], second["gain"]) == (1.5, [1, 1, 1])
    assert result["agreement"] == [{"raters": ["ann", "bo"], "rows": 9, "same": 1, "kappa": 1}]


def test_specific_counts_only_for_a_reply_that_scores_two_and_may_be_left_out(run, rows):
    fill("ann", rows, lambda row: (*strictly(row), "0" if row["post"] == "下雨了" else "1"))
    fill("bo", [dict(list(row.items())[:-1]) for row in rows], strictly)

    def shares(sheets):
        (result,) = run(f"ratings score {sheets} --key sheet.key.json --json").records
        return [system["specific"] for system in result["systems"].values()]

    assert shares("ann") == shares("ann bo") == [0, pytest.approx(2 / 6)]
    assert shares("bo") == [None, None]


def test_a_rater_who_always_says_yes_agrees_only_by_chance_and_may_skip_rows(run, rows):
    fill("ann", rows, strictly)
    fill("bo", rows, lambda row: ("", "") if row["post"] == "放假了" else ("Yes", "是"))
    result = run("ratings score ann bo --key sheet.key.json")
    assert "bo rates 6 of the 9 rows" in result.err
    assert "33% of 6 rows; Cohen's kappa 0.00" in result.out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("write first --out sheet.csv", "sheet.csv exists"),
        ("score sheet.csv --key sheet.key.json", "no row is rated"),
        ("score two --key sheet.key.json", "line 3: fits must be 1 or 0"),
        ("score half --key sheet.key.json", "line 3: shows must be 1 or 0"),
        ("score two --key first", "is not a key"),
    ],
)
def test_mistakes_are_named(run, rows, command, cause):
    fill("two", rows, lambda _: ("2", ""))
    fill("half", rows, lambda _: ("1", ""))
    assert run(f"ratings {command}").refused(cause)
