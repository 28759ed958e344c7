"""The catalogue: what each corpus holds, on what terms, and how it is read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from corpora.catalogue import dialogues, pairs, sentences
from corpora.catalogue.downloads import fetch
from corpora.formats.readers import read_utterances
from corpora.records import Pair, Utterance
from corpora.starter import starter_pairs

_UNSTATED = "none stated"


@dataclass(frozen=True)
class Corpus:
    about: str
    terms: str
    read: Callable[[], Iterable[Pair | Utterance]]


def _pairs(
    folder: str, read: Callable[[Path], Iterable[Pair]], about: str, terms: str = _UNSTATED
) -> Corpus:
    return Corpus(about, terms, lambda: read(fetch(f"zh-pairs/{folder}")))


def _emotionlines(part: str, about: str) -> Corpus:
    return Corpus(
        f"{about} in four emotions, labelled by people",
        "CC BY-NC-ND",
        lambda: dialogues.emotionlines(fetch("en-emotion/emotionlines"), part=part),
    )


_WEIBO_PARTS = {
    "lccc": _pairs("lccc", pairs.lccc, "Weibo dialogues from LCCC", "research only"),
    "chitchat": _pairs("chitchat", pairs.chitchat, "everyday dialogues"),
    "stc": _pairs("stc", pairs.stc, "Weibo posts and comments from STC"),
    "guyu": _pairs("guyu", pairs.guyu, "Weibo posts and comments"),
    "restoration": _pairs("restoration", pairs.restoration, "Douban dialogues, unpunctuated"),
    "kuakua": _pairs("kuakua", pairs.kuakua, "Douban posts and replies of praise"),
}

CATALOGUE = {
    "weibo": Corpus(
        "the next six together; no labels",
        "research only",
        lambda: chain.from_iterable(part.read() for part in _WEIBO_PARTS.values()),
    ),
    **_WEIBO_PARTS,
    "ecg-rated": _pairs(
        "ecg-rated", pairs.ecg_rated, "the task's judged posts, with replies rated 2 by people"
    ),
    "ecg-rated-dev": _pairs(
        "ecg-rated", partial(pairs.ecg_rated_half, dev=True), "99 of those posts, for tuning"
    ),
    "ecg-rated-test": _pairs(
        "ecg-rated", partial(pairs.ecg_rated_half, dev=False), "the other 100, for reporting"
    ),
    "ecg-sentences": Corpus(
        "Weibo sentences in the six emotions, labelled by people",
        _UNSTATED,
        lambda: read_utterances(fetch("zh-emotion/ecg-sentences") / "ECM.csv", explain=False),
    ),
    "nlpcc": Corpus(
        "ordinary Weibo sentences in eight emotions, labelled by people",
        _UNSTATED,
        lambda: sentences.nlpcc(fetch("zh-emotion/nlpcc2013"), fetch("zh-emotion/nlpcc2014")),
    ),
    "ewect": Corpus(
        "Weibo posts in six emotions, without like or disgust, labelled by people",
        _UNSTATED,
        lambda: sentences.ewect(fetch("zh-emotion/ewect")),
    ),
    "ocemotion": Corpus(
        "Weibo posts in seven emotions, without other; noisy labels of unknown origin",
        _UNSTATED,
        lambda: sentences.ocemotion(fetch("zh-emotion/ocemotion")),
    ),
    "mpdd": Corpus(
        "Chinese dialogues in seven emotions, labelled by people",
        _UNSTATED,
        lambda: dialogues.mpdd(fetch("zh-emotion/mpdd")),
    ),
    "cped": Corpus(
        "Chinese TV dialogues in 13 emotions, labelled by people",
        "Apache-2.0",
        lambda: dialogues.cped(fetch("zh-emotion/cped")),
    ),
    "meld": Corpus(
        "English TV dialogues in seven emotions, labelled by people",
        "GPL-3.0",
        lambda: dialogues.meld(fetch("en-emotion/meld")),
    ),
    "emorynlp": Corpus(
        "English TV scenes in seven emotions, labelled by people",
        "Apache-2.0",
        lambda: dialogues.emorynlp(fetch("en-emotion/emorynlp")),
    ),
    "dailydialog": Corpus(
        "English everyday dialogues in seven emotions, labelled by people",
        "CC BY-NC-SA",
        lambda: dialogues.dailydialog(fetch("en-emotion/dailydialog")),
    ),
    "goemotions": Corpus(
        "English Reddit comments with one of 27 emotions, labelled by people",
        "Apache-2.0",
        lambda: sentences.goemotions(fetch("en-emotion/goemotions")),
    ),
    "friends": _emotionlines("friends", "English TV dialogues"),
    "emotionpush": _emotionlines("emotionpush", "English private chats"),
    "starter": Corpus(
        "model-written posts, each with a reply in all six emotions",
        "part of emoreply",
        starter_pairs,
    ),
}
