"""What all commands do alike with their inputs and outputs."""

import shutil
from pathlib import Path

import pytest

from emoreply import Bot, InputError, bundled

PAIR = '{"post": "电梯坏了", "reply": "真气人", "emotion": "anger"}\n'


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("generate - --model retrieval:pairs --out pairs", "is also an input"),
        ("generate pairs --out link", "is also an input"),
        ("generate - --model own --out own/model.json", "belongs to a model"),
        ("classify pairs --model own --out own/weights.safetensors", "belongs to a model"),
        ("data pairs --out new --report ./new", "two outputs"),
        ("evaluate other --references pairs --report pairs", "is also an input"),
    ],
)
def test_nothing_is_overwritten(run, command, cause):
    shutil.copytree(bundled.MOOD, "own")
    Path("pairs").write_text(PAIR, encoding="utf-8")
    Path("link").symlink_to("pairs")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert run(command, "下雨了").refused(cause)
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("command", ["data", "label"])
def test_two_parallel_files_are_pairs_if_they_are_equally_long(run, command):
    Path("posts").write_text("电梯坏了\n周末去哪\n", encoding="utf-8")
    Path("replies").write_text("走楼梯\n去江边\n", encoding="utf-8")
    found = run(f"{command} posts replies --out -").records
    assert [(r["post"], r["reply"]) for r in found] == [
        ("电梯坏了", "走楼梯"),
        ("周末去哪", "去江边"),
    ]
    Path("replies").write_text("走楼梯\n", encoding="utf-8")
    assert run(f"{command} posts replies --out -").refused("replies has no line 2")
    Path("replies").write_text("0\n1\n0\n", encoding="utf-8")
    assert run(f"{command} posts replies --out -").refused("holds labels")


def test_parallel_files_may_share_a_blank_line(run):
    Path("posts").write_text("甲甲甲\n乙乙乙\n\n丙丙丙\n丁丁丁\n", encoding="utf-8")
    Path("replies").write_text("一一一\n二二二\n\n三三三\n四四四\n", encoding="utf-8")
    found = run("data posts replies --out -").records
    assert [r["post"][0] + r["reply"][0] for r in found] == ["甲一", "乙二", "丙三", "丁四"]


@pytest.mark.parametrize(
    ("command", "field"),
    [("data - --out -", "text"), ("classify -", "text"), ("generate - --model fixed", "post")],
)
def test_every_command_reads_a_file_alike_and_says_how(run, command, field):
    result = run(command, "昵称,内容,点赞数\n小王,电梯坏了,3\n")
    assert {record[field] for record in result.records} == {"电梯坏了"}
    assert "内容 as text; left out 昵称, 点赞数" in result.err


def test_a_post_that_is_only_a_link_or_a_name_is_blank(run):
    result = run("generate - --model fixed --emotion like", "http://t.cn/a1\n@小明\n下雨了")
    assert [record["line"] for record in result.records] == [3]
    assert "Skipped 2 without a post" in result.err
    with pytest.raises(InputError, match="only a link"):
        Bot.load("fixed").reply("@小明")
    (chat := Bot.load("fixed").conversation()).reply("我不想活了")
    assert chat.reply("13912345678").guard == "self_harm"


@pytest.mark.parametrize("encoding", ["gbk", "cp950"])
def test_the_chat_reads_what_windows_pipes(run, encoding):
    line = "今天心情不好，因為下雨了\r\n"
    assert run("chat", line.encode(encoding)).out == run("chat", line).out != ""
