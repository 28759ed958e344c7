"""What a classifier must beat: the commonest label, and n-grams that read no context.

python -m benchmarks.classifier_baselines cped
"""

from collections import Counter
from collections.abc import Callable, Sequence

import tyro

from benchmarks.ngram_baseline import ngram_classifier
from classify.metrics import agreement
from corpora.catalogue import load_utterances
from corpora.records import dialogues_of
from corpora.splits import split_dialogues
from emoreply.tables import print_table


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
