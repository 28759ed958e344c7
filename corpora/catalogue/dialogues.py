"""Readers for published corpora of dialogues whose turns are labelled with emotions."""

import json
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from corpora.catalogue.downloads import csv_rows
from corpora.emotions import parse_label
from corpora.formats.hints import FileHints
from corpora.formats.readers import read_utterances
from corpora.records import SPLITS, Utterance

_SCORED_IN_EMOTIONLINES = ("anger", "joy", "sadness", "other")
_KEEP_JOY = FileHints(keep_labels=("joy",))
_DAILYDIALOG = ("other", "anger", "disgust", "fear", "happiness", "sadness", "surprise")
_CPED_DEV_EVERY = 8


def meld(folder: Path) -> Iterator[Utterance]:
    for split in SPLITS:
        for row in csv_rows(folder / f"{split}_sent_emo.csv"):
            dialogue = f"{split}-{row['Dialogue_ID']}"  # the ids restart in each split
            yield Utterance(row["Utterance"], parse_label(row["Emotion"]), dialogue, split)


def emorynlp(folder: Path) -> Iterator[Utterance]:
    for split in SPLITS:
        for row in csv_rows(folder / f"emorynlp_{split}_final.csv"):
            scene = "{Season}-{Episode}-{Scene_ID}".format_map(row)
            yield Utterance(row["Utterance"], parse_label(row["Emotion"]), scene, split)


def dailydialog(folder: Path) -> Iterator[Utterance]:
    for split, name in zip(SPLITS, ("train", "validation", "test"), strict=True):
        labels = (folder / f"dialogues_emotion_{name}.txt").read_text(encoding="utf-8").split()
        turns = read_utterances(folder / f"dialogues_{name}.txt", explain=False)
        for turn, index in zip(turns, labels, strict=True):
            yield Utterance(turn.text, _DAILYDIALOG[int(index)], f"{split}-{turn.dialogue}", split)


def cped(folder: Path) -> Iterator[Utterance]:
    """The published training split is out of reach, so `valid` is divided into train and dev."""
    for name in ("valid", "test"):
        for row in csv_rows(folder / f"{name}_split.csv"):
            dialogue = row["Dialogue_ID"]  # the show's number, and the dialogue's within it
            ours = "train" if int(dialogue.partition("_")[2]) % _CPED_DEV_EVERY else "dev"
            split = ours if name == "valid" else name
            yield Utterance(row["Utterance"], parse_label(row["Emotion"]), dialogue, split)


def emotionlines(folder: Path, *, part: str) -> Iterator[Utterance]:
    """By custom four emotions are scored. The other turns lose their label, and stay as context."""
    for split in SPLITS:
        for turn in read_utterances(folder / f"{part}.{split}.json", _KEEP_JOY, explain=False):
            label = turn.emotion if turn.emotion in _SCORED_IN_EMOTIONLINES else None
            yield Utterance(turn.text, label, f"{split}-{turn.dialogue}", split)


def mpdd(folder: Path) -> Iterator[Utterance]:
    with ZipFile(folder / "mpdd.zip") as archive:
        dialogues = json.loads(archive.read("mpdd/dialogue.json"))
    for name, turns in dialogues.items():
        for turn in turns:
            yield Utterance(turn["utterance"], parse_label(turn["emotion"]), name)
