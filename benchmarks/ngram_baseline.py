"""Logistic regression on character 1-3-grams: a second opinion, which owes the teacher nothing."""

from collections.abc import Callable, Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.sentences import ecg
from corpora.normalise import normalise


def ngram_classifier() -> Callable[[Sequence[str]], list[str]]:
    grams = TfidfVectorizer(
        analyzer="char", preprocessor=normalise, ngram_range=(1, 3), min_df=2, sublinear_tf=True
    )
    model = make_pipeline(grams, LogisticRegression(C=4, max_iter=300))
    train = ecg()["train"]
    model.fit([sentence.text for sentence in train], [sentence.emotion for sentence in train])
    return lambda texts: model.predict(texts).tolist()
