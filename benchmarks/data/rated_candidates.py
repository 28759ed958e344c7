"""Model-labelled ratings of the large generator's own replies, to train its reranker on.

The raters followed raters.md. Each line of rated_candidates.tsv has the start of a post's hash, an
emotion, and replies behind their grades.
"""

from pathlib import Path

from benchmarks.data.hashes import posts_by_hash
from corpora.files import writing
from corpora.formats.writers import write_rows

GRADES = {"0": ("0", "0", "0"), "1": ("1", "0", "0"), "2": ("1", "1", "0"), "3": ("1", "1", "1")}
"""As a sheet's fits, shows and specific."""

_CORPORA = ("stc", "guyu", "ecg-sentences", "ewect", "ocemotion", "lccc", "chitchat", "starter")


def write_sheet(path: Path) -> None:
    posts = posts_by_hash(_CORPORA)
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    rows = [
        [posts[key], emotion, graded[1:], *GRADES[graded[0]]]
        for key, emotion, *replies in (line.split("\t") for line in lines)
        for graded in replies
    ]
    with writing(path) as stream:
        header = ["post", "emotion", "reply", "fits", "shows", "specific"]
        write_rows([header, *rows], stream, separator=",", bom=False)
