"""What a classifier must beat: the commonest label, and n-grams that read no context.

python -m benchmarks.quality.classifier_baselines cped
"""

from collections import Counter
from collections.abc import Callable, Sequence

import tyro
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from classify.metrics import agreement
from corpora.catalogue.loading import load_utterances
from corpora.records import Utterance, dialogues_of
from corpora.splits import split_dialogues
from corpora.text.normalise import normalise
from emoreply.reports.tables import print_table


def ngram_classifier(
    train: Sequence[Utterance], *, balanced: bool = False
) -> Callable[[Sequence[str]], list[str]]:
    """Logistic regression on character 1-3-grams: a second opinion, which owes BERT nothing."""
    grams = TfidfVectorizer(
        analyzer="char", preprocessor=normalise, ngram_range=(1, 3), min_df=2, sublinear_tf=True
    )
    weights = "balanced" if balanced else None
    model = make_pipeline(grams, LogisticRegression(C=4, max_iter=300, class_weight=weights))
    model.fit([sentence.text for sentence in train], [sentence.emotion for sentence in train])
    return lambda texts: model.predict(texts).tolist()


def main(corpus: str, /) -> None:
    splits = split_dialogues(dialogues_of(load_utterances(corpus)))
    train, *held_out = ([turn for turns in part for turn in turns] for part in splits)
    ((commonest, _),) = Counter(turn.emotion or "" for turn in train).most_common(1)
    systems: dict[str, Callable[[Sequence[str]], list[str]]] = {
        "the commonest label": lambda texts: [commonest] * len(texts),
        "n-grams": ngram_classifier(train),
        "n-grams, balanced": ngram_classifier(train, balanced=True),
    }
    rows = []
    for name, predict in systems.items():
        dev, test = (
            agreement([t.emotion for t in part], predict([t.text for t in part]))
            for part in held_out
        )
        rows.append([name, *(f"{100 * x:.1f}" for x in (dev.weighted_f1, *test.figures.values()))])
    print_table([["", "dev weighted-f1", *test.figures], *rows])


if __name__ == "__main__":
    tyro.cli(main)
