"""The manual's examples run. A `console` block needs a download or a server, and is left out."""

import json
import re
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from corpora.catalogue.entries import CATALOGUE
from corpora.catalogue.loading import load_pairs

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}


def examples(page, language):
    text = PAGES[page].read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def commands(page):
    shell = examples(page, "sh").replace("python train.py", "emoreply train")
    return re.findall(r"^(?:\.venv/bin/)?emoreply ([^#\n]*)", shell, re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")])
def test_the_python_examples_run(page, capsys):
    exec(examples(page, "python"), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_its_heading(page):
    for name, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page].read_text("utf-8")):
        target = PAGES[page].parent / (name or page)
        assert target.exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in target.read_text("utf-8").lower()


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_run_on_small_stand_ins_for_their_data(page, run, monkeypatch):
    pairs = load_pairs("starter")[::251]
    for name in ("weibo", "ecg-rated-dev"):
        monkeypatch.setitem(CATALOGUE, name, replace(CATALOGUE[name], read=lambda: pairs))
    book = openpyxl.Workbook()
    for row in [("post", "reply"), *((pair.post, pair.reply) for pair in pairs)]:
        book.active.append(row)
    book.save("pairs.xlsx")
    texts = "".join(f"{pair.reply},{pair.emotion}\n" for pair in pairs)
    Path("texts.csv").write_text(texts, encoding="utf-8")
    Path("train.json").write_text(json.dumps([[[p.post, 0], [p.reply, p.emotion]] for p in pairs]))
    for name in ("posts.txt", "new.txt"):
        Path(name).write_text("今天下雨了\n", encoding="utf-8")

    for command in commands(page):
        if command.startswith("ratings score"):
            filled = Path("sheet.csv").read_text(encoding="utf-8").replace(",,,\n", ",1,1,1\n")
            for rater in ("ann.csv", "bo.csv"):
                Path(rater).write_text(filled, encoding="utf-8")
        result = run(command + " --max-steps 2" * command.startswith("train"), "今天下雨了")
        assert result.status == 0, (command, result.err)
