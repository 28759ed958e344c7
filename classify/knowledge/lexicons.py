"""Words' valence and arousal, from NRC VAD, Warriner's norms, CVAW, or a table like them."""

from collections.abc import Iterable
from typing import NamedTuple

from classify.knowledge.conceptnet import spelling
from corpora.catalogue.downloads import fetch_files
from corpora.errors import InputError, located
from corpora.formats.delimited import delimited_table
from corpora.formats.plain_text import Text
from corpora.formats.rows import Line
from corpora.formats.unpacking import unpacked

LEXICONS = ("warriner", "cvaw")

_HEADINGS = (
    ("word", "term"),
    ("valence", "v", "valence_mean", "v.mean.sum"),
    ("arousal", "a", "arousal_mean", "a.mean.sum"),
)


class Affect(NamedTuple):
    """Both from 0 to 1."""

    valence: float
    arousal: float


def read_lexicon(source: str) -> dict[str, Affect]:
    """A file, or one of the `LEXICONS`. Its scale is 0 to 1, -1 to 1, or 1 to 9."""
    path = fetch_files(f"knowledge/{source}")[0] if source in LEXICONS else source
    with located(source), unpacked(path) as data:
        table = delimited_table(Text(data), is_csv=True)
        ratings = _ratings(table.lines() if table else [])
        numbers = [number for pair in ratings.values() for number in pair]
        for low, high in ((0, 1), (-1, 1), (1, 9)):
            if numbers and all(low <= number <= high for number in numbers):
                return {
                    word: Affect(*((number - low) / (high - low) for number in pair))
                    for word, pair in ratings.items()
                }
        raise InputError("we read ratings from 0 to 1, from -1 to 1, or from 1 to 9")


def _ratings(lines: Iterable[Line]) -> dict[str, tuple[float, float]]:
    rows = [line for line in lines if any(line[1])] or [(1, [])]
    headings = [cell.strip().lower() for cell in rows[0][1]]
    named = [headings.index(name) for names in _HEADINGS for name in names if name in headings]
    headed = len(named) == len(_HEADINGS)
    word, valence, arousal = named if headed else range(3)
    ratings = {}
    for number, cells in rows[headed:]:
        try:
            ratings[spelling(cells[word])] = float(cells[valence]), float(cells[arousal])
        except (ValueError, IndexError):
            raise InputError(f"line {number} is not a word, its valence and its arousal") from None
    return ratings
