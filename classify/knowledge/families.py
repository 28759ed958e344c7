"""Which coarse family each fine emotion belongs to."""

import json
from collections.abc import Sequence

from corpora.emotions import OTHER, find_emotion, parse_label
from corpora.errors import InputError, located
from corpora.formats.plain_text import read_text

_SENTIMENTS = {  # GoEmotions' and CPED's own groupings, and the like for the other corpora
    "positive": "like happiness joy joyful peaceful powerful relaxed grateful positive-other "
    "admiration amusement approval caring desire excitement gratitude love optimism pride relief",
    "negative": "sadness disgust anger fear mad scared depress worried astonished negative-other "
    "annoyance disappointment disapproval embarrassment grief nervousness remorse",
    "ambiguous": "confusion curiosity realization surprise",
    "neutral": OTHER,
}
_SHAPE = 'a JSON object such as {"positive": ["like", "happiness"], "negative": ["anger"]}'


def families_of(emotions: Sequence[str], source: str | None) -> list[str]:
    """Each emotion's family: as a file gives it, or else its sentiment."""
    with located(source or "without --families"):
        members = _read(source) if source else {k: v.split() for k, v in _SENTIMENTS.items()}
        listed = [label for labels in members.values() for label in labels]
        found = {
            emotion: [name for name in members if find_emotion(emotion, listed) in members[name]]
            for emotion in emotions
        }
        if unclear := [emotion for emotion, names in found.items() if len(names) != 1]:
            raise InputError(
                f"{', '.join(unclear)} must be in one family each; give --families {_SHAPE}"
            )
    return [family for (family,) in found.values()]


def _read(source: str) -> dict[str, list[str]]:
    try:
        members = json.loads(read_text(source))
        return {name: [parse_label(x) or "" for x in labels] for name, labels in members.items()}
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise InputError(f"this is not {_SHAPE}") from None
