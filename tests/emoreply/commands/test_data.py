"""`emoreply data`"""

from corpora.catalogue.entries import CATALOGUE


def test_it_lists_the_catalogue_without_fetching(run, tmp_path):
    names = [line.split()[0] for line in run("data").out.splitlines()[1:-1]]
    assert names == list(CATALOGUE)
    assert not list(tmp_path.iterdir())


def test_it_writes_every_row_unfiltered_and_describes_what_training_keeps(run):
    rows = "@小明 你 好\t你好\t1\n" * 2
    record = {"post": "@小明 你 好", "reply": "你好", "emotion": "like"}
    assert run("data - --out -", rows).records == [record, record]
    assert "1 repeated (first at line 2)" in run("data -", rows).out
