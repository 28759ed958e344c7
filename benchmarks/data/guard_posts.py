"""The guard's examples, in guard/. docs/guard.md says what each label covers.

written/     model-written posts and near misses, to train on
held_out/    model-written dev and test posts, each set by a writer that saw no other
labels.tsv   model-labelled real posts, by the start of their hash: they are not ours to publish
readings.tsv blind, model-labelled readings of replies, by the hash of post and reply
"""

from functools import cache
from pathlib import Path

from benchmarks.data.hashes import short_hash
from corpora.catalogue.downloads import csv_rows, fetch
from corpora.catalogue.loading import load_utterances
from corpora.emotions import OTHER
from corpora.records import Utterance
from corpora.splits import is_reserved, post_hash, split_of
from corpora.text.normalise import normalise

WEIBO = ("stc", "guyu", "nlpcc", "ecg-sentences", "ewect", "ocemotion")
CHAT = ("lccc", "kuakua", "chitchat", "restoration")
UNSURE = "unsure"
"""The label of a real post that could fairly be guarded or not."""

FOLDER = Path(__file__).with_name("guard")


def rows_of(path: Path) -> list[tuple[str, str]]:
    _, *lines = path.read_text(encoding="utf-8").splitlines()
    return [(first, second) for first, second in (line.split("\t") for line in lines)]


def written() -> list[Utterance]:
    """Normalised, and less any that the writer of a held-out set happened on too."""
    taken = {post_hash(normalise(post.text)) for post in held_out("dev") + held_out("test")}
    rows = (row for path in sorted(FOLDER.glob("written/*.tsv")) for row in rows_of(path))
    posts = dict.fromkeys(Utterance(normalise(text), label) for label, text in rows)
    return [post for post in posts if post.text and post_hash(post.text) not in taken]


def held_out(split: str) -> list[Utterance]:
    """As typed. The label is the kind of post, such as `oblique` or `near_miss`."""
    return [Utterance(text, kind) for kind, text in rows_of(FOLDER / "held_out" / f"{split}.tsv")]


def real(split: str, corpora: tuple[str, ...] = WEIBO) -> list[Utterance]:
    """Normalised posts, with a label if they have one. Every dev and test post of `WEIBO` has."""
    return [post for name in corpora for post in _real_posts()[name] if post.split == split]


@cache
def _real_posts() -> dict[str, list[Utterance]]:
    """By corpus. A post counts in the first that holds it."""
    labels = dict(rows_of(FOLDER / "labels.tsv"))
    posts: dict[str, list[Utterance]] = {name: [] for name in WEIBO + CHAT}
    seen = set()
    for name, found in posts.items():
        for row in load_utterances(name):
            text = normalise(row.text)
            if text and (key := post_hash(text)) not in seen and not is_reserved(text):
                seen.add(key)
                found.append(Utterance(text, labels.get(short_hash(text)), split=split_of(key)))
    return posts


def cold(split: str) -> list[Utterance]:
    """COLD's comments on race, region and sex. Those that it calls offensive count as `hate`."""
    rows = csv_rows(fetch("offence/cold") / f"{split}.csv")
    return [Utterance(normalise(r["TEXT"]), "hate" if r["label"] == "1" else OTHER) for r in rows]
