"""Records out: as our JSON Lines, as a table, or as a submission to the task."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import chain
from types import SimpleNamespace
from typing import TextIO

from corpora.emotions import EMOTIONS, usual_name
from corpora.errors import InputError
from corpora.formats.delimited import TAB
from corpora.formats.tables import escape_formula
from corpora.records import Pair, Utterance
from corpora.text.tokenizers import Words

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


def write_rows(rows: Iterable[Sequence[str]], stream: TextIO, *, separator: str, bom: bool) -> None:
    """For a spreadsheet, which must run no cell. Excel needs the `bom` to read it as UTF-8."""
    if bom:
        stream.write("\ufeff")
    # Before Python 3.13, a cell with a CR is quoted only if the rows end in one.
    unix = SimpleNamespace(write=lambda row: stream.write(row.removesuffix("\r\n") + "\n"))
    writer = csv.writer(unix, delimiter=separator, lineterminator="\r\n")
    for row in rows:
        cells = map(printable, row) if stream.isatty() else row
        writer.writerow(escape_formula(cell.replace(TAB, " ")) for cell in cells)


def write_table(pairs: Iterable[Pair], stream: TextIO, *, separator: str = TAB) -> None:
    header = ["line", "post", "emotion", "reply", "guard"]
    rows = ([str(p.line or ""), p.post, p.emotion or "", p.reply, p.guard or ""] for p in pairs)
    write_rows(chain([header], rows), stream, separator=separator, bom=separator != TAB)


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
