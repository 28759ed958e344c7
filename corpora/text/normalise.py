"""One spelling for raw, word-spaced, character-spaced and Traditional text.

The normal form is also how a person types: Simplified, with Chinese punctuation, and with
spaces only in English. So a model's output needs no second convention for display.
"""

import re
import unicodedata

from opencc import OpenCC

from corpora.text.privacy import without_contacts, without_mentions

EMOTICON = re.compile(r"\[[a-z\d\u4e00-\u9fff]{1,8}\]")

_TO_SIMPLIFIED = OpenCC("t2s")
# OpenCC's t2s keeps Taiwan's 著 for 着, and its tw2s damages text that is already Simplified.
_PARTICLE_ZHE = re.compile(r"(?<![显名原巨土卓专编论昭])著(?![名作称述者])")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\uf8ff\ufe0e\ufe0f\ufeff\ufffd]"
)
_NEEDLESS_SPACE = re.compile(  # all but those beside a word of Latin letters, and between numbers
    r"(?!(?<=[a-z]{2}) [a-z]|(?<=[a-z]) [a-z]{2}|(?<=\d\d) \d\d) "
)
_WORD = re.compile(r"[^\W\d]{2}")
_ENGLISH = re.compile(r"(?<![a-z'’])([a-z][a-z'’]*(?: [a-z\d][a-z\d'’]*){2,})")
_OF_A_TOKENIZER = re.compile(  # as in "( it ' s late ) ."
    r" (?=[,.!?;:)\]%])|(?<=[(\[]) "
    r"| (?=['’] ?(?:[stdm]|re|ve|ll)\b)|(?<=['’]) (?=(?:[stdm]|re|ve|ll)\b)"
)
_ELLIPSIS = re.compile(r"\.{3,}")
_HAN = re.compile("[\u3400-\u9fff]")
_NARROW = re.compile(r"[!?;()~]|(?<!\d)[,:]|[,:](?!\d)")
_WIDE_OFFSET = ord("！") - ord("!")


def normalise(text: str) -> str:
    """The form in which every text reaches a model or a metric."""
    # Taking out a link or a space can bring together what another step would have changed.
    while (rewritten := _rewrite(text)) != text:
        text = rewritten
    return text


def normalise_chinese(text: str) -> str:
    """`normalise` for a text with Chinese in it. Any other keeps its capitals and spaces."""
    return normalise(text) if _HAN.search(text) else " ".join(_INVISIBLE.sub("", text).split())


def letters(text: str) -> str:
    """The text without punctuation, symbols or spaces."""
    return "".join(filter(str.isalnum, text))


def without_emoticons(text: str) -> str:
    """A normalised text without the likes of [泪], and without emoji."""
    return "".join(c for c in EMOTICON.sub("", text) if unicodedata.category(c) != "So")


def _rewrite(text: str) -> str:
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    text = " ".join(without_mentions(text).split())
    text = without_contacts(_without_needless_spaces(text))
    text = _PARTICLE_ZHE.sub("着", _TO_SIMPLIFIED.convert(text)).replace("妳", "你")
    text = _ELLIPSIS.sub(lambda dots: "…" if len(dots[0]) < 6 else "……", text)
    if _HAN.search(text):
        text = _NARROW.sub(lambda mark: chr(ord(mark[0]) + _WIDE_OFFSET), text)
    return text


def _without_needless_spaces(text: str) -> str:
    """Chinese may come spaced by word or by character. Other languages need their spaces."""
    if " " not in text:
        return text
    if not _HAN.search(text) and _WORD.search(text) and ": / /" not in text:
        return _OF_A_TOKENIZER.sub("", text)
    parts = _ENGLISH.split(text)
    english = [place % 2 and _is_english(part) for place, part in enumerate(parts)]
    if not any(english):
        return _NEEDLESS_SPACE.sub("", text)
    return "".join(
        part if kept else _NEEDLESS_SPACE.sub("", part)
        for part, kept in zip(parts, english, strict=True)
    )


def _is_english(words: str) -> bool:
    """Unlike a name with a number, such as galaxy note 3, or a word that is spaced by letter."""
    lengths = [len(word) for word in words.split() if word[0].isalpha()]
    return len(lengths) >= 3 and sum(length > 1 for length in lengths) >= 2
