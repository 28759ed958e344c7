"""Corpora by name. Their files are fetched by URL and checked against a SHA-256."""

import csv
import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from corpora import published, published_dialogues, published_sentences
from corpora.errors import InputError
from corpora.files import write_bytes
from corpora.readers import read_pairs, read_records, read_utterances
from corpora.records import Pair, Utterance
from corpora.starter import starter_pairs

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
    with TemporaryDirectory() as scratch:  # an archive lands there once for all its members
        for file in files:
            path = local / file["name"]
            if not path.exists():
                _download(file, path, scratch)
            elif pooch.file_hash(str(path)) != file["sha256"]:  # it may be the user's own work
                raise InputError(f"{path} is not the published file; move it away to fetch that")
    return local


def _download(file: dict[str, str], path: Path, scratch: str) -> None:
    import pooch

    member = file.get("member")
    try:
        fetched = pooch.retrieve(file["url"], None if member else file["sha256"], path=scratch)
        if member:
            with ZipFile(fetched) as archive:
                content = archive.read(member)
        else:
            content = Path(fetched).read_bytes()
        if hashlib.sha256(content).hexdigest() != file["sha256"]:
            raise ValueError
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        cause = "wrong SHA-256" if type(error) is ValueError else type(error).__name__
        what = f"{member} from {file['url']}" if member else file["url"]
        raise InputError(
            f"could not fetch {what} ({cause}); save it as {path}, "
            "or point EMOREPLY_DATA at a folder that has it"
        ) from None
    write_bytes(path, content)


def _pairs(
    folder: str, read: Callable[[Path], Iterable[Pair]], about: str, terms: str = _UNSTATED
) -> Corpus:
    return Corpus(about, terms, lambda: read(fetch(f"zh-pairs/{folder}")))


def _emotionlines(part: str, about: str) -> Corpus:
    return Corpus(
        f"{about} in four emotions, labelled by people",
        "CC BY-NC-ND",
        lambda: published_dialogues.emotionlines(fetch("en-emotion/emotionlines"), part=part),
    )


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
    "nlpcc": Corpus(
        "ordinary Weibo sentences in eight emotions, labelled by people",
        _UNSTATED,
        lambda: published_sentences.nlpcc(
            fetch("zh-emotion/nlpcc2013"), fetch("zh-emotion/nlpcc2014")
        ),
    ),
    "ewect": Corpus(
        "Weibo posts in six emotions, without like or disgust, labelled by people",
        _UNSTATED,
        lambda: published_sentences.ewect(fetch("zh-emotion/ewect")),
    ),
    "ocemotion": Corpus(
        "Weibo posts in seven emotions, without other; noisy labels of unknown origin",
        _UNSTATED,
        lambda: published_sentences.ocemotion(fetch("zh-emotion/ocemotion")),
    ),
    "mpdd": Corpus(
        "Chinese dialogues in seven emotions, labelled by people",
        _UNSTATED,
        lambda: published_dialogues.mpdd(fetch("zh-emotion/mpdd")),
    ),
    "meld": Corpus(
        "English TV dialogues in seven emotions, labelled by people",
        "GPL-3.0",
        lambda: published_dialogues.meld(fetch("en-emotion/meld")),
    ),
    "friends": _emotionlines("friends", "English TV dialogues"),
    "emotionpush": _emotionlines("emotionpush", "English private chats"),
    "starter": Corpus(
        "model-written posts, each with a reply in all six emotions",
        "part of emoreply",
        starter_pairs,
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
