"""The judge beside logistic regression on character 1-3-grams, on `ecg-sentences`.

python -m benchmarks.ngram_baseline
"""

from collections.abc import Callable, Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from classify.metrics import agreement
from corpora.catalogue import load_utterances
from corpora.normalise import normalise
from corpora.records import Utterance, dialogues_of
from corpora.splits import split_dialogues
from emoreply import Judge
from emoreply.tables import print_agreement


def sentences(split: str) -> list[Utterance]:
    splits = split_dialogues(dialogues_of(load_utterances("ecg-sentences")))
    return [sentence for (sentence,) in getattr(splits, split)]


def ngram_classifier() -> Callable[[Sequence[str]], list[str]]:
    grams = TfidfVectorizer(
        analyzer="char", preprocessor=normalise, ngram_range=(1, 3), min_df=2, sublinear_tf=True
    )
    model = make_pipeline(grams, LogisticRegression(C=4, max_iter=300))
    train = sentences("train")
    model.fit([sentence.text for sentence in train], [sentence.emotion for sentence in train])
    return lambda texts: model.predict(texts).tolist()


def main() -> None:
    judge, baseline = Judge.load(), ngram_classifier()
    for split in ("dev", "test"):
        texts, given = zip(*((s.text, s.emotion) for s in sentences(split)), strict=True)
        verdicts = [verdict.emotion for verdict in judge.classify(texts)]
        for name, predicted in (("n-grams", baseline(texts)), ("judge", verdicts)):
            print(f"\n{name}, {split}")
            print_agreement(agreement(given, predicted))


if __name__ == "__main__":
    main()
