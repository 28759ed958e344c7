import gzip

import pytest

from classify.knowledge.conceptnet import read_edges
from classify.knowledge.graph import Knowledge
from classify.knowledge.lexicons import read_lexicon
from corpora.errors import InputError


def assertion(start, end, weight):
    return f'/a/[x]\t/r/IsA\t{start}\t{end}\t{{"dataset": "/d/x", "weight": {weight}}}\n'


def test_the_dump_gives_english_and_simplified_chinese_edges_with_weights(tmp_path):
    dump = (
        assertion("/c/en/rain/n/wn", "/c/en/weather", 2.5)
        + assertion("/c/fr/chat", "/c/fr/animal", 1)
        + assertion("/c/en/cat", "/c/zh/貓", 1)
        + assertion("/c/zh/貓", "/c/zh/動物/n", 0.5)
    )
    (path := tmp_path / "assertions.csv.gz").write_bytes(gzip.compress(dump.encode()))
    assert list(read_edges(str(path))) == [("rain", "weather", 2.5), ("猫", "动物", 0.5)]


@pytest.mark.parametrize(
    "content",
    [
        "IsA\tRain\tweather\n\n",
        "IsA\train\tweather\t1.0",
        "rain /r/IsA weather",
        ',url,start,rel,end\n0,"IsA,rain,weather",rain,IsA,weather',
    ],
)
def test_the_extracts_read_alike(tmp_path, content):
    (path := tmp_path / "triples").write_text(content)
    assert list(read_edges(str(path))) == [("rain", "weather", 1)]


@pytest.mark.parametrize(
    "content",
    [
        "joy\t1\t0.75\t0.5\n悲傷\t0\t0.5\t0.1",
        "Word\tValence\tArousal\tDominance\njoy\t1\t0.75\t0.5\n悲傷\t0\t0.5\t0.1",
        "term\tvalence\tarousal\tdominance\njoy\t1\t0.5\t0\n悲傷\t-1\t0\t0",
        ",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum\n1,Joy,9,1.2,7\n2,悲傷,1,1.3,5",
        "No.\tWord\tValence_Mean\tArousal_Mean\n0\tjoy\t9\t7\n1\t悲傷\t1\t5",
    ],
)
def test_the_lexicons_read_onto_one_scale(tmp_path, content):
    (path := tmp_path / "lexicon").write_text(content, encoding="utf-8")
    assert read_lexicon(str(path)) == {"joy": (1, 0.75), "悲伤": (0, 0.5)}


@pytest.mark.parametrize("read", [read_lexicon, lambda name: list(read_edges(name))])
def test_another_kind_of_file_is_refused_by_line(tmp_path, read):
    (path := tmp_path / "file").write_text("1\t0.1\t0.2\nhello")
    with pytest.raises(InputError, match="line 2"):
        read(str(path))


@pytest.mark.parametrize("content", [b"IsA\ta\tb", gzip.compress(b"")[:10] + b"\xff" * 30])
def test_a_corrupt_dump_is_refused_by_name(tmp_path, content):
    (path := tmp_path / "dump.gz").write_bytes(content)
    with pytest.raises(InputError, match=r"dump\.gz is cut or damaged"):
        list(read_edges(str(path)))


def test_neighbours_are_known_words_that_are_not_stop_words_by_edges_of_weight_one_or_more():
    edges = [("sun", "rain", 1), ("rain", "the", 5), ("rain", "wet", 0.5), ("rain", "hail", 2)]
    knowledge = Knowledge.gather(["rain", "sun", "the", "wet"], edges, {})
    found = list(zip(knowledge.words, knowledge.concepts, strict=True))
    assert found == [(0, 0), (0, 1), (1, 1), (1, 0), (2, 2), (3, 3)]
