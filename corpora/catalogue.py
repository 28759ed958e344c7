"""Corpora by name. Their files are fetched by URL and checked against a SHA-256."""

import csv
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from corpora import published
from corpora.errors import InputError
from corpora.readers import read_pairs, read_records, read_utterances
from corpora.records import Pair, Utterance

DOWNLOADS = Path(__file__).with_name("downloads.tsv")

_UNSTATED = "none stated"


@dataclass(frozen=True)
class Corpus:
    about: str
    terms: str
    read: Callable[[], Iterable[Pair] | Iterable[Utterance]]


def data_folder() -> Path:
    import pooch

    return Path(os.environ.get("EMOREPLY_DATA") or pooch.os_cache("emoreply")).expanduser()


def fetch(folder: str) -> Path:
    """A published folder's place on disk, once all its files are there and match their hashes."""
    import pooch

    with DOWNLOADS.open(encoding="utf-8") as stream:
        files = [row for row in csv.DictReader(stream, delimiter="\t") if row["folder"] == folder]
    local = data_folder() / folder
    for file in files:
        path = local / file["name"]
        # pooch would download over a file that differs, and it may be the user's own work.
        if path.exists() and pooch.file_hash(str(path)) != file["sha256"]:
            raise InputError(f"{path} is not the published file; move it away to fetch that again")
        if not path.exists():
            try:
                pooch.retrieve(file["url"], file["sha256"], fname=path.name, path=local)
            except (OSError, ValueError) as error:
                cause = "wrong SHA-256" if type(error) is ValueError else type(error).__name__
                raise InputError(
                    f"could not fetch {file['url']} ({cause}); save it as {path}, "
                    "or point EMOREPLY_DATA at a folder that has it"
                ) from None
    return local


def _pairs(
    folder: str, read: Callable[[Path], Iterable[Pair]], about: str, terms: str = _UNSTATED
) -> Corpus:
    return Corpus(about, terms, lambda: read(fetch(f"zh-pairs/{folder}")))


_WEIBO_PARTS = {
    "lccc": _pairs("lccc", published.lccc, "Weibo dialogues from LCCC", "research only"),
    "chitchat": _pairs("chitchat", published.chitchat, "everyday dialogues"),
    "stc": _pairs("stc", published.stc, "Weibo posts and comments from STC"),
    "guyu": _pairs("guyu", published.guyu, "Weibo posts and comments"),
    "restoration": _pairs("restoration", published.restoration, "Douban dialogues, unpunctuated"),
    "kuakua": _pairs("kuakua", published.kuakua, "Douban posts and replies of praise"),
}

CATALOGUE = {
    "weibo": Corpus(
        "the next six together; no labels",
        "research only",
        lambda: [pair for part in _WEIBO_PARTS for pair in load_pairs(part)],
    ),
    **_WEIBO_PARTS,
    "ecg-rated": _pairs(
        "ecg-rated", published.ecg_rated, "the task's judged posts, with replies rated 2 by people"
    ),
    "ecg-rated-dev": _pairs(
        "ecg-rated", partial(published.ecg_rated_half, dev=True), "99 of those posts, for tuning"
    ),
    "ecg-rated-test": _pairs(
        "ecg-rated", partial(published.ecg_rated_half, dev=False), "the other 100, for reporting"
    ),
    "ecg-sentences": Corpus(
        "Weibo sentences in the six emotions, labelled by people",
        _UNSTATED,
        lambda: read_utterances(fetch("zh-emotion/ecg-sentences") / "ECM.csv"),
    ),
    "starter": Corpus(
        "model-written posts, each with a reply in all six emotions",
        "part of emoreply",
        lambda: read_pairs(Path(__file__).with_name("starter.jsonl")),
    ),
}


def load_records(source: str) -> list[Pair] | list[Utterance]:
    """Every row of a catalogue entry or a file, unfiltered."""
    if not _in_catalogue(source):
        return read_records(source)
    return list(CATALOGUE[source].read())  # type: ignore[return-value]  # all of one kind


def load_pairs(source: str) -> list[Pair]:
    if not _in_catalogue(source):
        return read_pairs(source)
    pairs = [record for record in load_records(source) if isinstance(record, Pair)]
    if not pairs:
        raise InputError(f"{source} has no replies; `emoreply data` lists the corpora of pairs")
    return pairs


def load_utterances(source: str, *, labelled: bool = False) -> list[Utterance]:
    """Texts. A catalogue entry of pairs gives each of its posts once."""
    if not _in_catalogue(source):
        return read_utterances(source, labelled=labelled)
    records = load_records(source)
    posts = dict.fromkeys((r.post, r.post_emotion) for r in records if isinstance(r, Pair))
    return [record for record in records if isinstance(record, Utterance)] or [
        Utterance(post, emotion, line=line) for line, (post, emotion) in enumerate(posts, 1)
    ]


def _in_catalogue(source: str) -> bool:
    if source in CATALOGUE and Path(source).is_file():
        raise InputError(
            f"{source} is both a corpus and a file here; write ./{source} for the file"
        )
    if source not in CATALOGUE and source != "-" and not Path(source).exists():
        raise InputError(
            f"{source}: no such file or corpus; the corpora are {', '.join(CATALOGUE)}"
        )
    return source in CATALOGUE
