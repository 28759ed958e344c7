"""How well predicted emotions agree with the given ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from classify.settings import Metric
from corpora.emotions import OTHER, in_order


@dataclass(frozen=True)
class ClassScore:
    precision: float
    recall: float
    f1: float
    count: int


@dataclass(frozen=True)
class Agreement:
    accuracy: float
    micro_f1: float
    """Over all emotions but `other`, as is the custom where most texts are neutral."""
    classes: dict[str, ClassScore]

    @property
    def macro_f1(self) -> float:
        return fmean(score.f1 for score in self.classes.values())

    @property
    def weighted_f1(self) -> float:
        return sum(score.f1 * score.count for score in self.classes.values()) / self.count

    @property
    def mean_recall(self) -> float:
        """Also known as unweighted accuracy, UWA."""
        return fmean(score.recall for score in self.classes.values())

    @property
    def figures(self) -> dict[Metric, float]:
        return {
            "accuracy": self.accuracy,
            "mean-precision": fmean(score.precision for score in self.classes.values()),
            "mean-recall": self.mean_recall,
            "macro-f1": self.macro_f1,
            "weighted-f1": self.weighted_f1,
            "micro-f1": self.micro_f1,
        }

    @property
    def count(self) -> int:
        return sum(score.count for score in self.classes.values())


def agreement(given: Sequence[str | None], predicted: Sequence[str]) -> Agreement:
    """Utterances without a given emotion are only context, and are not scored."""
    scored = [pair for pair in zip(given, predicted, strict=True) if pair[0]]
    gold, guesses = zip(*scored, strict=True)
    names = in_order(gold)
    columns = precision_recall_fscore_support(
        gold, guesses, labels=names, average=None, zero_division=0
    )
    classes = {
        name: ClassScore(float(precision), float(recall), float(f1), int(count))
        for name, precision, recall, f1, count in zip(names, *columns, strict=True)
    }
    hits = sum(truth == guess != OTHER for truth, guess in scored)
    emotional = sum(name != OTHER for name in (*gold, *guesses))
    return Agreement(float(accuracy_score(gold, guesses)), 2 * hits / max(emotional, 1), classes)
