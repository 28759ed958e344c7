"""Corpora by name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from corpora import published, published_dialogues, published_sentences
from corpora.downloads import fetch
from corpora.errors import InputError
from corpora.readers import read_pairs, read_records, read_utterances
from corpora.records import Pair, Utterance
from corpora.sources import NO_HINTS, FileHints
from corpora.starter import starter_pairs

_UNSTATED = "none stated"


@dataclass(frozen=True)
class Corpus:
    about: str
    terms: str
    read: Callable[[], Iterable[Pair] | Iterable[Utterance]]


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
    "cped": Corpus(
        "Chinese TV dialogues in 13 emotions, labelled by people",
        "Apache-2.0",
        lambda: published_dialogues.cped(fetch("zh-emotion/cped")),
    ),
    "meld": Corpus(
        "English TV dialogues in seven emotions, labelled by people",
        "GPL-3.0",
        lambda: published_dialogues.meld(fetch("en-emotion/meld")),
    ),
    "emorynlp": Corpus(
        "English TV scenes in seven emotions, labelled by people",
        "Apache-2.0",
        lambda: published_dialogues.emorynlp(fetch("en-emotion/emorynlp")),
    ),
    "dailydialog": Corpus(
        "English everyday dialogues in seven emotions, labelled by people",
        "CC BY-NC-SA",
        lambda: published_dialogues.dailydialog(fetch("en-emotion/dailydialog")),
    ),
    "goemotions": Corpus(
        "English Reddit comments with one of 27 emotions, labelled by people",
        "Apache-2.0",
        lambda: published_sentences.goemotions(fetch("en-emotion/goemotions")),
    ),
    "friends": _emotionlines("friends", "English TV dialogues"),
    "emotionpush": _emotionlines("emotionpush", "English private chats"),
    "starter": Corpus(
        "model-written posts, each with a reply in all six emotions",
        "part of emoreply",
        starter_pairs,
    ),
}


def load_records(source: str, hints: FileHints = NO_HINTS) -> list[Pair] | list[Utterance]:
    """Every row of a catalogue entry or a file, unfiltered."""
    if not in_catalogue(source):
        return read_records(source, hints)
    return list(CATALOGUE[source].read())  # type: ignore[return-value]  # all of one kind


def load_pairs(source: str, hints: FileHints = NO_HINTS) -> list[Pair]:
    return list(stream_pairs(source, hints))


def load_utterances(
    source: str, hints: FileHints = NO_HINTS, *, labelled: bool = False
) -> list[Utterance]:
    return list(stream_utterances(source, hints, labelled=labelled))


def stream_pairs(source: str, hints: FileHints = NO_HINTS) -> Iterator[Pair]:
    if not in_catalogue(source):
        return read_pairs(source, hints)
    pairs = [record for record in load_records(source) if isinstance(record, Pair)]
    if not pairs:
        raise InputError(f"{source} has no replies; `emoreply data` lists the corpora of pairs")
    return iter(pairs)


def stream_utterances(
    source: str, hints: FileHints = NO_HINTS, *, labelled: bool = False
) -> Iterator[Utterance]:
    """Texts. A catalogue entry of pairs gives each of its posts once."""
    if not in_catalogue(source):
        return read_utterances(source, hints, labelled=labelled)
    records = load_records(source)
    posts = dict.fromkeys((r.post, r.post_emotion) for r in records if isinstance(r, Pair))
    texts = [record for record in records if isinstance(record, Utterance)]
    return iter(texts or (Utterance(*post, line=line) for line, post in enumerate(posts, 1)))


def in_catalogue(source: str) -> bool:
    if source in CATALOGUE and Path(source).is_file():
        raise InputError(
            f"{source} is both a corpus and a file here; write ./{source} for the file"
        )
    if source not in CATALOGUE and source != "-" and not Path(source).exists():
        raise InputError(
            f"{source}: no such file or corpus; the corpora are {', '.join(CATALOGUE)}"
        )
    if source not in CATALOGUE and Path(source).is_dir():
        raise InputError(f"{source} is a folder; name a file")
    return source in CATALOGUE
