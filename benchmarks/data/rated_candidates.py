"""Model-labelled ratings of the large generator's own replies, as its stage 5 wrote them.

The raters followed raters.md. Each line of rated_candidates.tsv has the start of a post's hash, an
emotion, and replies behind their grades.
"""

from itertools import groupby, islice
from pathlib import Path

from benchmarks.data.hashes import posts_by_hash
from corpora.files import writing
from corpora.formats.writers import write_rows
from corpora.records import Pair

GRADES = {"0": ("0", "0", "0"), "1": ("1", "0", "0"), "2": ("1", "1", "0"), "3": ("1", "1", "1")}
"""As a sheet's fits, shows and specific."""

_CORPORA = ("stc", "guyu", "ecg-sentences", "ewect", "ocemotion", "lccc", "chitchat", "starter")


def graded() -> list[tuple[Pair, str]]:
    posts = posts_by_hash(_CORPORA)
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return [
        (Pair(posts[key], reply[1:], emotion), reply[0])
        for key, emotion, *replies in (line.split("\t") for line in lines)
        for reply in replies
    ]


def accepted() -> list[Pair]:
    """Up to two for a post and emotion, of those that fit, show it and are specific."""
    best = (pair for pair, grade in graded() if grade == "3")
    groups = groupby(best, lambda pair: (pair.post, pair.emotion))
    return [pair for _, pairs in groups for pair in islice(pairs, 2)]


def write_sheet(path: Path) -> None:
    header = ["post", "emotion", "reply", "fits", "shows", "specific"]
    rows = ([p.post, p.emotion or "", p.reply, *GRADES[grade]] for p, grade in graded())
    with writing(path) as stream:
        write_rows([header, *rows], stream, separator=",", bom=False)
