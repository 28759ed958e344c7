"""Readers for published corpora of dialogues whose turns are labelled with emotions."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from corpora.emotions import parse_label
from corpora.records import SPLITS, Utterance

_SCORED_IN_EMOTIONLINES = ("anger", "joy", "sadness", "neutral")


def meld(folder: Path) -> Iterator[Utterance]:
    for split in SPLITS:
        with (folder / f"{split}_sent_emo.csv").open(encoding="utf-8", newline="") as stream:
            for row in csv.DictReader(stream):
                dialogue = f"{split}-{row['Dialogue_ID']}"  # the ids restart in each split
                yield Utterance(row["Utterance"], parse_label(row["Emotion"]), dialogue, split)


def emotionlines(folder: Path, *, part: str) -> Iterator[Utterance]:
    """By custom four emotions are scored. The other turns lose their label, and stay as context."""
    for split in SPLITS:
        for number, turns in enumerate(json.loads((folder / f"{part}.{split}.json").read_bytes())):
            for turn in turns:
                label = turn["emotion"] if turn["emotion"] in _SCORED_IN_EMOTIONLINES else None
                yield Utterance(turn["utterance"], parse_label(label), f"{split}-{number}", split)


def mpdd(folder: Path) -> Iterator[Utterance]:
    with ZipFile(folder / "mpdd.zip") as archive:
        dialogues = json.loads(archive.read("mpdd/dialogue.json"))
    for name, turns in dialogues.items():
        for turn in turns:
            yield Utterance(turn["utterance"], parse_label(turn["emotion"]), name)
