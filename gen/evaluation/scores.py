"""A system's scores, for each emotion and overall."""

from collections.abc import Sequence
from dataclasses import dataclass

from classify.classifier import Classifier
from corpora.emotions import in_order
from corpora.normalise import normalise
from corpora.records import Pair
from gen.evaluation.diversity import distinct_ngrams, distinct_share
from gen.evaluation.references import References


@dataclass(frozen=True)
class Scores:
    replies: int
    emotion_accuracy: float | None
    """The share of replies that the judge gives the emotion asked for, if it knows that emotion."""
    bleu: float | None
    with_references: int
    distinct_1: float
    distinct_2: float
    distinct_replies: float


@dataclass(frozen=True)
class Evaluation:
    overall: Scores
    emotions: dict[str, Scores]
    unknown_to_judge: list[str]
    bleu_signature: str | None


def evaluate(replies: Sequence[Pair], judge: Classifier, references: References) -> Evaluation:
    replies = [Pair(normalise(pair.post), normalise(pair.reply), pair.emotion) for pair in replies]
    texts = dict.fromkeys(pair.reply for pair in replies if pair.reply)
    judged = {verdict.text: verdict.emotion for verdict in judge.classify(texts)}

    def score(group: list[Pair]) -> tuple[Scores, str | None]:
        hits = [judged.get(p.reply) == p.emotion for p in group if p.emotion in judge.emotions]
        bleu, covered, signature = references.bleu(group) or (None, 0, None)
        texts = [pair.reply for pair in group]
        distinct_1, distinct_2 = distinct_ngrams(texts, 1, 2)
        scores = Scores(
            replies=len(group),
            emotion_accuracy=sum(hits) / len(hits) if hits else None,
            bleu=bleu,
            with_references=covered,
            distinct_1=distinct_1,
            distinct_2=distinct_2,
            distinct_replies=distinct_share(texts),
        )
        return scores, signature

    names = in_order(pair.emotion for pair in replies)
    overall, signature = score(replies)
    return Evaluation(
        overall,
        {name: score([pair for pair in replies if pair.emotion == name])[0] for name in names},
        [name for name in names if name not in judge.emotions],
        signature,
    )
