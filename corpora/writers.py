"""Records out: as our JSON Lines, as a table, or as a submission to the task."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import TextIO

from corpora.emotions import EMOTIONS
from corpora.errors import InputError
from corpora.records import Pair, Utterance
from corpora.tables import TAB, guarded
from corpora.tokenizers import Words

# Left bare by `json`, these can end a line, steer a terminal, or fail to encode.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def write_json_lines(records: Iterable[Mapping[str, object]], stream: TextIO) -> None:
    """One object a line, without the fields that are not known."""
    for record in records:
        stream.write(_json({k: value for k, value in record.items() if value is not None}) + "\n")


def write_records(
    records: Iterable[Pair | Utterance], stream: TextIO, *, lines: bool = False
) -> None:
    """With `lines`, each record also says where in the input it came from."""
    write_json_lines(
        (
            {f.name: getattr(record, f.name) for f in fields(record) if lines or f.name != "line"}
            for record in records
        ),
        stream,
    )


def write_table(pairs: Iterable[Pair], stream: TextIO) -> None:
    writer = csv.writer(stream, delimiter=TAB, lineterminator="\n")
    writer.writerow(["line", "post", "emotion", "reply"])
    for pair in pairs:
        cells = (pair.post, pair.emotion or "", pair.reply)
        writer.writerow([pair.line, *(guarded(cell.replace(TAB, " ")) for cell in cells)])


def write_submission(pairs: Iterable[Pair], stream: TextIO) -> None:
    """One JSON array, with emotions by id and replies segmented."""
    items = []
    for pair in pairs:
        if pair.emotion not in EMOTIONS:
            raise InputError(f"the task has no id for {pair.emotion!r}; use --format jsonl")
        words = " ".join(filter(str.strip, Words().split(pair.reply)))
        item = {"post": pair.post, "emo": str(EMOTIONS.index(pair.emotion)), "res": words}
        items.append(_json(item))
    stream.write("[\n" + ",\n".join(items) + "\n]\n")


def _json(value: object) -> str:
    return _UNSAFE.sub(lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))
