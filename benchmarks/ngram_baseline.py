"""Logistic regression on character 1-3-grams: a second opinion, which owes the teacher nothing."""

from collections.abc import Callable, Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from corpora.normalise import normalise
from corpora.records import Utterance


def ngram_classifier(
    train: Sequence[Utterance], *, balanced: bool = False
) -> Callable[[Sequence[str]], list[str]]:
    grams = TfidfVectorizer(
        analyzer="char", preprocessor=normalise, ngram_range=(1, 3), min_df=2, sublinear_tf=True
    )
    weights = "balanced" if balanced else None
    model = make_pipeline(grams, LogisticRegression(C=4, max_iter=300, class_weight=weights))
    model.fit([sentence.text for sentence in train], [sentence.emotion for sentence in train])
    return lambda texts: model.predict(texts).tolist()
