"""The task's six emotions, and the many ways in which people write them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from unicodedata import normalize

from corpora.errors import InputError

OTHER = "other"

_SPELLINGS = {
    OTHER: "其他 其它 无 none neutral",
    "like": "喜欢 喜好",
    "sadness": "悲伤 sad",
    "disgust": "厌恶 disgusted",
    "anger": "愤怒 angry",
    "happiness": "高兴 开心 happy",
}

EMOTIONS = tuple(_SPELLINGS)
"""An emotion's position is its id in the task's files."""

_NAMES = {
    spelling: name
    for number, (name, spellings) in enumerate(_SPELLINGS.items())
    for spelling in (name, str(number), *spellings.split())
}

_EVERYDAY = {
    OTHER: "無 中性 中立",
    "like": "喜爱 喜歡 喜愛",
    "sadness": "难过 伤心 悲哀 悲傷 難過 傷心",
    "disgust": "讨厌 恶心 厭惡 討厭 噁心 惡心",
    "anger": "生气 憤怒 生氣",
    "happiness": "快乐 喜悦 高興 開心 快樂 喜悅 joy",
}
SYNONYMS = {word: name for name, words in _EVERYDAY.items() for word in words.split()}
"""Unlike the spellings above, these can be a stored model's own labels, or a published corpus's."""

_ZEROS = re.compile(r"(?<=\d)(\.0+)?(e\+?0+)?$")  # as in 4.00
_MISSING = re.compile(r"|nan|n/?a|null|#n/a|#[a-z/0]+[!?]")  # as pandas, R and Excel write it


def _fold(label: object) -> str:
    folded = normalize("NFKC", str(label)).strip().lower()
    return _NAMES.get(_ZEROS.sub("", folded), folded)


def usual_name(name: str) -> str:
    """The task's name for an everyday one, such as anger for 生气. Any other name stays."""
    return SYNONYMS.get(name, name)


def is_missing(label: str) -> bool:
    return bool(_MISSING.fullmatch(_fold(label)))


def is_task_emotion(label: object) -> bool:
    return usual_name(_fold(label)) in EMOTIONS


def label_number(label: object) -> int | None:
    """Its value, if it is a small whole number."""
    found = re.fullmatch(r"-?\d{1,3}", _ZEROS.sub("", str(label).strip().lower()))
    return int(found[0]) if found else None


def parse_label(label: object) -> str | None:
    """The name for a label in a file: one of the task's, the user's own, or None if missing."""
    return _parsed("" if label is None else str(label))


@lru_cache(1000)
def _parsed(label: str) -> str | None:
    name = _fold(label)
    if _MISSING.fullmatch(name):
        return None
    if re.fullmatch(r"-?([\d.]+(e[+-]?\d+)?|inf)", name) or not name.isprintable():
        ids = ", ".join(f"{number} {emotion}" for number, emotion in enumerate(EMOTIONS))
        raise InputError(
            f"{label!r} is not an emotion; use a name or one of the ids {ids}, "
            "or name numbers with --labels"
        )
    return name


def find_emotion(name: str, known: Sequence[str]) -> str | None:
    """The `known` emotion of that name, or else one that means the same."""
    if name in known:
        return name
    return next((each for each in known if usual_name(each) == usual_name(name)), None)


def choose_emotion(label: object, known: Sequence[str]) -> str:
    """The emotion among a model's `known` ones that `label` asks for."""
    name = _fold(label)
    if found := find_emotion(name, known):
        return found
    raise InputError(f"this model has no emotion {name!r}; choose from {', '.join(known)}")


def in_order(names: Iterable[str | None]) -> list[str]:
    """The distinct names: the task's in order of id, then any others alphabetically."""
    present = {name for name in names if name}
    return [name for name in EMOTIONS if name in present] + sorted(present - set(EMOTIONS))


def describe_emotions(labels: Iterable[str | None]) -> str:
    counts = Counter(labels)
    parts = [f"{name} {counts[name]:,}" for name in in_order(counts)]
    return ", ".join(parts + ([f"unlabelled {counts[None]:,}"] if None in counts else []))
