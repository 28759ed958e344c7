import io
import json
from typing import NamedTuple

import pytest

from corpora.files import writing
from corpora.formats.writers import write_records
from emoreply.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, cause):
        return self.status == 2 and cause in self.err.splitlines()[-1] and not self.out


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command in an empty folder, with no corpora in reach."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EMOREPLY_DATA", str(tmp_path / "data"))

    def run(command, stdin=""):
        typed = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        status = main(command.split())
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, records):
        with writing(tmp_path / name) as stream:
            write_records(records, stream)

    return write
