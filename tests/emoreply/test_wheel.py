import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_whole_quick_start_runs_from_an_installed_wheel(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "runs", "*.egg-info"))

    def python(*arguments, typed=""):
        return subprocess.run(
            [sys.executable, *arguments],
            input=typed,
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(site)},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        ).stdout

    python("-m", "pip", "install", "--no-deps", "--target", site, source)
    assert python("-c", "import emoreply; print(emoreply.__file__)").startswith(str(site))
    assert "overall" in python("-m", "emoreply", "train", "--out", "quick")
    replies = python("-m", "emoreply", "chat", "--model", "quick", typed="今天下雨了\n")
    assert len(replies.splitlines()) == 5
