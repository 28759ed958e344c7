"""Records out: as our JSON Lines, as a table, or as a submission to the task."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import TextIO

from corpora.delimited import TAB
from corpora.emotions import EMOTIONS, usual_name
from corpora.errors import InputError
from corpora.records import Pair, Utterance
from corpora.tables import guarded
from corpora.tokenizers import Words

# Left bare by `json`, these can end a line, steer a terminal, or fail to encode.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that a terminal does not obey them."""
    return _CONTROL.sub(lambda c: repr(c[0])[1:-1], text)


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


def write_table(pairs: Iterable[Pair], stream: TextIO, *, separator: str = TAB) -> None:
    if separator != TAB:
        stream.write("\ufeff")  # or Excel would not read it as UTF-8
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(["line", "post", "emotion", "reply", "guard"])
    for pair in pairs:
        cells = (pair.post, pair.emotion or "", pair.reply, pair.guard or "")
        shown = map(printable, cells) if stream.isatty() else cells
        writer.writerow([pair.line, *(guarded(cell.replace(TAB, " ")) for cell in shown)])


def write_submission(pairs: Iterable[Pair], stream: TextIO) -> None:
    """One JSON array, with emotions by id and replies segmented."""
    separator = "\n"
    stream.write("[")
    for pair in pairs:
        if (emotion := usual_name(pair.emotion or "")) not in EMOTIONS:
            raise InputError(f"the task has no id for {pair.emotion!r}; use --format jsonl")
        words = " ".join(filter(str.strip, Words().split(pair.reply)))
        item = {"post": pair.post, "emo": str(EMOTIONS.index(emotion)), "res": words}
        stream.write(separator + _json(item))
        separator = ",\n"
    stream.write("\n]\n")


def _json(value: object) -> str:
    return _UNSAFE.sub(lambda c: f"\\u{ord(c[0]):04x}", _ENCODER.encode(value))
