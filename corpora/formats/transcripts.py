"""Rows from text that is no table: dialogues with markers or blank lines, or a text a line."""

from collections.abc import Iterator
from itertools import groupby, islice
from statistics import fmean

from corpora.errors import InputError
from corpora.formats.plain_text import Text
from corpora.formats.rows import FENCE, Row, turn_rows

A_TEXT_A_LINE = "a text a line"
BLOCKS = "a text a line, with a blank line between dialogues"

_END_OF_TURN = "__eou__"
_SAMPLE = 2000  # lines
_LONGEST_MEAN = 30  # turns; longer blocks are only groups of texts


def marked_dialogues(text: Text, notes: list[str]) -> Iterator[Row] | None:
    """Those of DailyDialog's and Xiaohuangji's layouts, if the text has either."""
    top = [line for _, line in islice(text.filled_lines(), _SAMPLE)]
    if fmean(_END_OF_TURN in line for line in top) > 0.5:
        notes.append(f"a dialogue a line, divided at {_END_OF_TURN}")
        return end_of_turn_rows(text)
    if top[0].strip() == "E" and top[1:] and top[1].startswith("M"):
        notes.append("a dialogue after each E, and a turn after each M")
        return _e_and_m_rows(text, segmented=fmean("/" in line for line in top) > 0.3)
    return None


def end_of_turn_rows(text: Text) -> Iterator[Row]:
    for number, line in text.filled_lines():
        turns = line.strip().removesuffix(_END_OF_TURN).split(_END_OF_TURN)
        yield from turn_rows(number, map(str.strip, turns))


def _e_and_m_rows(text: Text, *, segmented: bool) -> Iterator[Row]:
    """The words of a `segmented` one are divided by slashes."""
    start = 0
    for number, line in text.filled_lines():
        if line.strip() == "E":
            start = number
        elif line[:2].strip() == "M":
            turn = line[2:].replace("/", "") if segmented else line[2:]
            yield Row(number, {"text": turn, "dialogue": start}, "turns")
        else:
            raise InputError(f"line {number} is neither E nor a turn after M")


def line_rows(text: Text, notes: list[str]) -> Iterator[Row]:
    """Blank lines divide dialogues if the blocks are short, and nearly all of several lines."""
    blocks = groupby(islice(text.lines(), _SAMPLE), key=str.isspace)
    sizes = [len(list(block)) for blank, block in blocks if not blank]
    short = len(sizes) > 1 and fmean(sizes) <= _LONGEST_MEAN
    if short and fmean(size > 1 for size in sizes) >= 0.8:
        notes.append(BLOCKS)
        return block_rows(text)
    notes.append(A_TEXT_A_LINE)
    return (Row(n, {"text": line}) for n, line in text.filled_lines() if not FENCE.match(line))


def block_rows(text: Text) -> Iterator[Row]:
    start, last = 0, -1
    for number, line in text.filled_lines():
        start, last = start if number == last + 1 else number, number
        yield Row(number, {"text": line, "dialogue": start}, "block")
