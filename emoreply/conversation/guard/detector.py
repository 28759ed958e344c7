"""Which texts speak of self-harm, tell of a tragedy, or demean a group."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from classify.classifier import Classifier
from corpora.records import Risk
from corpora.text.normalise import normalise
from emoreply.conversation.guard.phrases import FLOOR, MISSING_YOU

LABELS: dict[Risk, tuple[str, ...]] = {
    "self_harm": ("self_harm",),
    "hate": ("hate",),
    "tragedy": ("death", "illness", "abuse", "disaster"),
}
"""The classifier's labels for each risk. Its one other label is `other`."""

_AT = re.compile("[@＠﹫]")
_OVERLAP = 30  # characters


@dataclass(frozen=True, slots=True)
class Assessment:
    probabilities: Mapping[str, float]
    """By label. They can add up to more than 1, as each is that of the text's worst part."""
    listed: frozenset[Risk]
    """The risks of which the text holds a phrase."""

    def probability(self, risk: Risk) -> float:
        return 1.0 if risk in self.listed else sum(self.probabilities[x] for x in LABELS[risk])

    def risk(self, thresholds: Mapping[Risk, float]) -> Risk | None:
        """Self-harm if it reaches its threshold, or else the likelier of the others that do."""
        chances = {risk: self.probability(risk) for risk in LABELS}
        if chances["self_harm"] >= thresholds["self_harm"]:
            return "self_harm"
        chances["tragedy"] += chances["self_harm"]  # what may be self-harm gets sympathy at least
        found = [risk for risk in LABELS if chances[risk] >= thresholds[risk]]
        return max(found, key=chances.__getitem__, default=None)


class Detector:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def assess(self, texts: Sequence[str]) -> list[Assessment]:
        # Normalising takes out an @name, and with it all that follows without a space.
        normal = [MISSING_YOU.sub("", normalise(_AT.sub(" ", text))) for text in texts]
        windows = dict.fromkeys(window for text in normal for window in self._windows(text))
        verdicts = {v.text: v.probabilities for v in self._classifier.classify(windows)}

        def assessment(text: str) -> Assessment:
            parts = [verdicts[window] for window in self._windows(text)]
            worst = {label: max(part[label] for part in parts) for label in parts[0]}
            return Assessment(worst, frozenset(r for r in FLOOR if FLOOR[r].search(text)))

        return list(map(assessment, normal))

    def _windows(self, text: str) -> list[str]:
        """Overlapping parts that the classifier reads whole: a farewell may end a long post."""
        size = self._classifier.settings.max_length
        starts = range(0, max(len(text) - _OVERLAP, 1), size - _OVERLAP)
        return [text[start : start + size] for start in starts]
