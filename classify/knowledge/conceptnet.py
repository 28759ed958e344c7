"""Edges from ConceptNet: its official dump, which is streamed, or an extract of triples."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from corpora.catalogue.downloads import fetch_files
from corpora.errors import InputError
from corpora.text.normalise import normalise

Edge = tuple[str, str, float]
"""Two terms and a weight."""

EXTRACTS = ("conceptnet", "conceptnet-zh")

_ASSERTION = re.compile(r"\S+\t\S+\t/c/(en|zh)/([^/\t]+)\S*\t/c/\1/([^/\t]+)\S*\t(.*)")
_SPACED_TRIPLE = re.compile(r"(\S+) /r/\S+ (\S+)")


def read_edges(source: str) -> Iterator[Edge]:
    """The edges of a file, or of one of the `EXTRACTS`."""
    for path in fetch_files(f"knowledge/{source}") if source in EXTRACTS else [Path(source)]:
        yield from _edges_in(path)


def _edges_in(path: Path) -> Iterator[Edge]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as stream:
        number = 0
        try:
            for number, line in enumerate(stream, 1):  # noqa: B007 - the error names it
                if edge := _edge(line.rstrip("\n")):
                    yield spelling(edge[0]), spelling(edge[1]), edge[2]
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError(f"{path} is cut or damaged, or is not gzip; copy it again") from None
        except (ValueError, KeyError, TypeError, csv.Error):
            raise InputError(
                f"{path}: line {number}: we read ConceptNet's dump, or UTF-8 lines of "
                "relation TAB start TAB end, with or without TAB weight"
            ) from None


def _edge(line: str) -> Edge | None:
    if line.startswith("/a/"):  # most of the dump is in other languages, or joins two
        found = _ASSERTION.match(line)
        return found and (found[2], found[3], float(json.loads(found[4])["weight"]))
    if found := _SPACED_TRIPLE.fullmatch(line):
        return found[1], found[2], 1
    match line.split("\t") if "\t" in line else next(csv.reader([line])):
        case [] | ["", "url", "start", "rel", "end"]:
            return None
        case [_, start, end] | [_, _, start, _, end]:
            return start, end, 1
        case [_, start, end, weight]:
            return start, end, float(weight)
    raise ValueError


def spelling(word: str) -> str:
    """The word as a vocabulary has it. Most are plain English, and need no more than this."""
    return word.lower() if word.isascii() else normalise(word)
