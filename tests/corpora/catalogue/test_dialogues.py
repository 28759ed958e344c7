import json
from zipfile import ZipFile

from corpora.catalogue.dialogues import emotionlines, meld, mpdd
from corpora.records import SPLITS, Utterance, dialogues_of
from corpora.splits import split_dialogues


def test_meld_keeps_its_own_splits_though_dialogue_ids_restart(tmp_path):
    for split in SPLITS:
        rows = f'Utterance,Emotion,Dialogue_ID\n"Oh, {split}",joy,0\nYes,neutral,0\n'
        (tmp_path / f"{split}_sent_emo.csv").write_text(rows)
    splits = split_dialogues(dialogues_of(meld(tmp_path)))
    assert [[(turn.text, turn.emotion) for turn in turns] for (turns,) in splits] == [
        [(f"Oh, {split}", "joy"), ("Yes", "other")] for split in SPLITS
    ]


def test_emotionlines_keeps_unscored_turns_as_context(tmp_path):
    turns = [{"utterance": "a", "emotion": "fear"}, {"utterance": "", "emotion": "joy"}]
    for split in SPLITS:
        (tmp_path / f"friends.{split}.json").write_text(json.dumps([turns, turns]))
    dialogues = list(dialogues_of(emotionlines(tmp_path, part="friends")))
    assert [[turn.emotion for turn in turns] for turns in dialogues] == [[None, "joy"]] * 6


def test_mpdd_is_read_from_its_archive(tmp_path):
    dialogues = {"7": [{"utterance": "走開", "emotion": "angry"}]}
    with ZipFile(tmp_path / "mpdd.zip", "w") as archive:
        archive.writestr("mpdd/dialogue.json", json.dumps(dialogues))
    assert list(mpdd(tmp_path)) == [Utterance("走開", "anger", "7")]
