"""Systems' scores from raters' sheets: 0 unless a reply fits, 2 if it shows its emotion too."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np
from sklearn.metrics import cohen_kappa_score

from corpora.emotions import in_order
from gen.evaluation.bootstrap import Cell, Estimate, cell_means, estimate, paired_gain
from gen.evaluation.rating_sheets import Item, Key, Rating

Sheet = Mapping[str, Rating]


@dataclass(frozen=True)
class RatedSystem:
    replies: int
    score: Estimate | None
    fits: float
    specific: float | None
    """The share that fit, show their emotion and are specific, of those rated for that."""
    emotions: dict[str, float]
    gain: Estimate | None
    """Over the first system, on the posts and emotions that are rated for both."""


@dataclass(frozen=True)
class RaterAgreement:
    raters: tuple[str, str]
    rows: int
    same: float
    kappa: float | None
    """Cohen's. It is undefined if both always gave one score."""


def rate_systems(key: Key, sheets: Sequence[Sheet]) -> dict[str, RatedSystem]:
    rated: dict[str, list[tuple[Item, list[Rating]]]] = defaultdict(list)
    for identity, item in key.items.items():
        if given := [sheet[identity] for sheet in sheets if identity in sheet]:
            for system in item.systems:
                rated[system].append((item, given))
    results: dict[str, RatedSystem] = {}
    first: dict[Cell, float] = {}
    for system in filter(rated.__contains__, key.systems):
        rows = rated[system]
        scores = np.array([fmean(rating.score for rating in given) for _, given in rows])
        emotions = np.array([item.emotion for item, _ in rows])
        cells = cell_means(scores, [(item.post, item.emotion) for item, _ in rows])
        results[system] = RatedSystem(
            replies=len(rows),
            score=estimate(scores, [item.post for item, _ in rows]),
            fits=fmean(fmean(rating.score > 0 for rating in given) for _, given in rows),
            specific=_share_specific([given for _, given in rows]),
            emotions={e: float(scores[emotions == e].mean()) for e in in_order(emotions.tolist())},
            gain=paired_gain(first, cells),
        )
        first = first or cells
    return results


def _share_specific(rows: Sequence[Sequence[Rating]]) -> float | None:
    answers = ([r.specific for r in given if r.specific is not None] for given in rows)
    shares = [fmean(each) for each in answers if each]
    return fmean(shares) if shares else None


def rater_agreement(sheets: Mapping[str, Sheet]) -> list[RaterAgreement]:
    """For each two raters who share any rows."""
    found = []
    for one, other in combinations(sheets, 2):
        shared = [identity for identity in sheets[one] if identity in sheets[other]]
        both = [(sheets[one][identity].score, sheets[other][identity].score) for identity in shared]
        if both:
            varied = len({score for scores in both for score in scores}) > 1
            kappa = float(cohen_kappa_score(*zip(*both, strict=True))) if varied else None
            found.append(
                RaterAgreement((one, other), len(both), fmean(a == b for a, b in both), kappa)
            )
    return found
