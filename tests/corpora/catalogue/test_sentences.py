from corpora.catalogue import sentences
from corpora.records import Utterance


def test_nlpcc_takes_each_sentences_first_emotion_or_other(tmp_path):
    (tmp_path / "a b.xml").write_text(
        '<D><weibo emotion-type="fear"><sentence emotion-1-type="like" emotion-2-type="anger">好'
        "</sentence><sentence>嗯</sentence>"
        '<sentence emotion-1-type="nono">哦</sentence></weibo></D>',
        encoding="utf-8-sig",
    )
    found = [(row.text, row.emotion) for row in sentences.nlpcc(tmp_path)]
    assert found == [("好", "like"), ("嗯", "other"), ("哦", "other")]


def test_ewect_keeps_its_own_splits(tmp_path):
    for name in ("train0.csv", "dev0.csv"):
        (tmp_path / name).write_text('content,labels,type\n"a,b",neural,usual\n')
    for name in ("eval", "test"):
        (tmp_path / f"usual_{name}_labeled.txt").write_text('[{"content": "c", "label": "sad"}]')
    assert list(sentences.ewect(tmp_path))[1:3] == [
        Utterance("a,b", "other", split="train"),
        Utterance("c", "sadness", split="dev"),
    ]


def test_ocemotion_is_split_by_tabs_and_its_quotation_marks_are_text(tmp_path):
    for name in ("train.csv", "dev.csv"):
        (tmp_path / name).write_text('1\t"a,b\tfear\n')
    assert list(sentences.ocemotion(tmp_path)) == [Utterance('"a,b', "fear")] * 2
