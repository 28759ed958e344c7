import subprocess
import sys

import pytest


@pytest.mark.parametrize("name", ["gen.py", "classify.py", "corpora/__init__.py"])
def test_a_users_file_that_hides_one_of_our_packages_is_named(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).touch()
    result = importing_beside(tmp_path)
    assert f"{tmp_path / name.partition('/')[0]} hides" in result.stderr


def test_a_users_folder_of_data_hides_nothing(tmp_path):
    (tmp_path / "corpora").mkdir()
    assert importing_beside(tmp_path).returncode == 0


def importing_beside(folder):
    (script := folder / "script.py").write_text("from emoreply import InputError")
    return subprocess.run([sys.executable, script], capture_output=True, text=True)
