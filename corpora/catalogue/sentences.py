"""Readers for published corpora of single texts that are labelled with emotions."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from corpora.catalogue.downloads import csv_rows
from corpora.emotions import parse_label
from corpora.records import SPLITS, Utterance

_MISSPELT = {"nono": "none", "neural": "neutral"}


def _labelled(text: str, label: str, split: str | None = None) -> Utterance:
    return Utterance(text, parse_label(_MISSPELT.get(label, label)), split=split)


def nlpcc(*folders: Path) -> Iterator[Utterance]:
    """Each sentence with its first emotion."""
    for path in (path for folder in folders for path in sorted(folder.glob("*.xml"))):
        for sentence in ElementTree.parse(path).iter("sentence"):
            if sentence.text:
                yield _labelled(sentence.text, sentence.get("emotion-1-type", "none"))


def ewect(folder: Path) -> Iterator[Utterance]:
    for name in ("train0.csv", "dev0.csv"):  # one fold of the task's training set
        for row in csv_rows(folder / name):
            yield _labelled(row["content"], row["labels"], "train")
    for split, name in (("dev", "eval"), ("test", "test")):
        for row in json.loads((folder / f"usual_{name}_labeled.txt").read_bytes()):
            yield _labelled(row["content"], row["label"], split)


def goemotions(folder: Path) -> Iterator[Utterance]:
    """The comments with one label that is not neutral, as is the custom for 27 classes."""
    names = (folder / "emotions.txt").read_text(encoding="utf-8").split()
    for split in SPLITS:
        with (folder / f"{split}.tsv").open(encoding="utf-8", newline="") as stream:
            for text, ids, _ in csv.reader(stream, delimiter="\t"):
                if "," not in ids and names[int(ids)] != "neutral":
                    yield _labelled(text, names[int(ids)], split)


def ocemotion(folder: Path) -> Iterator[Utterance]:
    for name in ("train.csv", "dev.csv"):
        with (folder / name).open(encoding="utf-8", newline="") as stream:
            for _, text, label in csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
                yield _labelled(text, label)
