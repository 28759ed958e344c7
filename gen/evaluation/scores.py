"""A system's scores, for each emotion and overall, and its gains over another system."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpora.emotions import in_order
from corpora.records import Pair
from corpora.text.normalise import normalise
from gen.evaluation.bootstrap import RESAMPLES, Cell, Estimate, cell_means, estimate, paired_gain
from gen.evaluation.diversity import distinct_ngrams, distinct_share, template
from gen.evaluation.measures import Measures, Scorers, measure_replies
from gen.evaluation.references import References


@dataclass(frozen=True)
class Scores:
    """docs/evaluation.md defines these. None is a measure that applies to none of the replies."""

    replies: int
    guarded: int
    proxy: float | None
    emotion_accuracy: float | None
    accuracy_without_emoticons: float | None
    relevance: float | None
    fluency: float | None
    echo: float | None
    obscenity: float | None
    bleu: float | None
    with_references: int
    distinct_1: float
    distinct_2: float
    distinct_replies: float
    distinct_frames: float
    """Distinct templates: replies without what they copied from the post."""


@dataclass(frozen=True)
class Evaluation:
    overall: Scores
    emotions: dict[str, Scores]
    intervals: dict[str, tuple[float, float]]
    unknown_to_judge: list[str]
    signature: str
    bleu_signature: str | None


class ScoredReplies:
    def __init__(self, replies: Sequence[Pair], scorers: Scorers) -> None:
        self.replies = [
            Pair(normalise(p.post), normalise(p.reply), p.emotion, guard=p.guard) for p in replies
        ]
        self._scorers = scorers
        self._measures, self.verdicts = measure_replies(self.replies, scorers)

    def evaluate(self, references: References) -> Evaluation:
        def of_emotion(name: str) -> Scores:
            rows = [row for row, pair in enumerate(self.replies) if pair.emotion == name]
            measures = {measure: values[rows] for measure, values in self._measures.items()}
            return _scores([self.replies[row] for row in rows], measures, references)[0]

        names = in_order(pair.emotion for pair in self.replies)
        posts = [pair.post for pair in self.replies]
        estimates = {measure: estimate(values, posts) for measure, values in self._measures.items()}
        overall, bleu_signature = _scores(self.replies, self._measures, references)
        return Evaluation(
            overall,
            {name: of_emotion(name) for name in names},
            {measure: (found.low, found.high) for measure, found in estimates.items() if found},
            [name for name in names if name not in self._scorers.judge.emotions],
            f"{self._scorers.signature}|resamples:{RESAMPLES}",
            bleu_signature,
        )

    def gains_over(self, first: "ScoredReplies") -> dict[str, Estimate]:
        """By measure, on the posts and emotions that both answered."""
        gains = {m: paired_gain(first._by_cell(m), self._by_cell(m)) for m in self._measures}
        return {measure: gain for measure, gain in gains.items() if gain}

    def _by_cell(self, measure: str) -> dict[Cell, float]:
        return cell_means(self._measures[measure], [(p.post, p.emotion) for p in self.replies])


def _scores(
    replies: list[Pair], measures: Measures, references: References
) -> tuple[Scores, str | None]:
    bleu, covered, signature = references.bleu(replies) or (None, 0, None)
    texts = [pair.reply for pair in replies]
    distinct_1, distinct_2 = distinct_ngrams(texts, 1, 2)
    means = {m: None if np.isnan(v).all() else float(np.nanmean(v)) for m, v in measures.items()}
    scores = Scores(
        replies=len(replies),
        guarded=sum(pair.guard is not None for pair in replies),
        **means,
        bleu=bleu,
        with_references=covered,
        distinct_1=distinct_1,
        distinct_2=distinct_2,
        distinct_replies=distinct_share(texts),
        distinct_frames=distinct_share(list(map(template, replies))),
    )
    return scores, signature
