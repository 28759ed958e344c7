"""The package as installed outside the checkout. Only its dependencies are borrowed from here."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_trains_replies_and_scores_with_no_corpus_in_reach(tmp_path, monkeypatch, origin):
    def call(*command, typed="", folder=tmp_path):
        return subprocess.check_output(command, input=typed, cwd=folder, encoding="utf-8")

    source, home = tmp_path / "source", tmp_path / "environment"
    unwanted = shutil.ignore_patterns(".*", "runs", "build", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=unwanted)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if origin == "wheel":
        call(*pip, "wheel", "--no-deps", source)
        (package,) = tmp_path.glob("*.whl")
    else:
        for step in (["init"], ["add", "."], ["commit", "--message", "All"]):
            call(*GIT, *step, folder=source)
        package = f"git+{source.as_uri()}"
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("EMOREPLY_DATA", str(tmp_path / "data"))
    venv.create(home, symlinks=True)
    call(*pip, "--python", home / "bin/python", "install", "--no-deps", package)
    shutil.rmtree(source)
    (site,) = home.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    emoreply = home / "bin/emoreply"
    assert "->" in call(emoreply, "chat", typed="今天下雨了\n")
    steps = ["--max-steps", "2"] * (origin == "git")  # the whole quick start, once
    assert "overall" in call(emoreply, "train", "--out", "quick", *steps)
    call(emoreply, "generate", "-", "--model", "quick", "--out", "replies", typed="今天下雨了")
    assert "overall" in call(emoreply, "evaluate", "replies", "--report", "report.html")
    assert not (tmp_path / "data").exists()
    for name in (
        "emoreply/py.typed",
        "emoreply/web/static/page.js",
        "*/bundled/large/critic/*",
        "*/licenses/LICENSE",
    ):
        assert any(site.glob(name))
