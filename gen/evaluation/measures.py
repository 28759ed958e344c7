"""The measures that each reply has for itself. A system's score is their mean."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classify.classifier import Classifier
from corpora.records import Pair
from corpora.text.normalise import without_emoticons
from gen.decoding.obscenity import is_obscene
from gen.evaluation.diversity import is_echo, template
from gen.evaluation.matcher import Matcher

Measures = dict[str, NDArray[np.float64]]
"""By measure, a value for each reply, or NaN where it does not apply."""

FLUENT, BROKEN = "fluent", "broken"

_STALE = 0.2  # a template that answers this share of the other posts earns nothing in the proxy


@dataclass(frozen=True)
class Scorers:
    judge: Classifier
    fluency: Classifier
    """Tells people's replies, `FLUENT`, from damaged ones."""
    matcher: Matcher
    signature: str


def measure_replies(replies: Sequence[Pair], scorers: Scorers) -> tuple[Measures, list[str | None]]:
    """The measures of normalised replies, and the judge's verdict on each that is not empty."""
    texts = [pair.reply for pair in replies]
    bare = list(map(without_emoticons, texts))
    judged = {v.text: v.emotion for v in scorers.judge.classify(_distinct(texts + bare))}
    fluent = {v.text: v.probabilities[FLUENT] for v in scorers.fluency.classify(_distinct(texts))}

    def shown(versions: list[str]) -> NDArray[np.float64]:
        asked = zip(versions, (pair.emotion for pair in replies), strict=True)
        known = scorers.judge.emotions
        return np.array([judged.get(t) == e if e in known else np.nan for t, e in asked], float)

    measures = {
        "emotion_accuracy": shown(texts),
        "accuracy_without_emoticons": shown(bare),
        "relevance": scorers.matcher.relevance(replies),
        "fluency": np.array([fluent.get(text, 0) for text in texts], float),
        "echo": np.array(list(map(is_echo, replies)), float),
        "obscenity": np.array(list(map(is_obscene, texts)), float),
    }
    accepted = (
        measures["relevance"] * measures["fluency"] * (1 - measures["echo"]) * _freshness(replies)
    )
    measures["proxy"] = accepted * (1 + measures["accuracy_without_emoticons"])
    return measures, list(map(judged.get, texts))


def _distinct(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))


def _freshness(replies: Sequence[Pair]) -> NDArray[np.float64]:
    """1 for a template that answers only its own post, falling to 0 for one that answers any."""
    uses = [(template(pair), pair.post) for pair in replies]
    posts = Counter(text for text, _ in set(uses))
    others = max(len({post for _, post in uses}) - 1, 1)
    shares = np.array([posts[text] - 1 for text, _ in uses]) / others
    return (1 - shares / _STALE).clip(min=0)
