"""The tables of docs/judge.md. Choose by --split dev, and score the test split last.

python -m benchmarks.quality.judge bundled runs/judge/teacher --split test
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Literal

import tyro

from benchmarks.data.sentences import ecg, ordinary, rated
from benchmarks.quality.classifier_baselines import ngram_classifier
from benchmarks.speed.timing import seconds
from classify.calibration import calibration_error
from classify.metrics import agreement
from classify.training import LabelledDialogues
from corpora.catalogue.loading import load_pairs
from corpora.emotions import EMOTIONS
from corpora.records import Utterance
from emoreply import Judge
from emoreply.reports.tables import print_agreement, print_table

_TIMED = 2000  # replies


def main(models: list[str], /, split: Literal["dev", "test"] = "dev") -> None:
    sets = {
        "ecg-sentences": ecg()[split],
        "ordinary text": ordinary(split),
        "rated replies": rated("ecg-rated" if split == "test" else "ecg-rated-dev"),
    }
    baseline = ngram_classifier(ecg()["train"])
    for name, sentences in sets.items():
        report(f"n-grams on {name}", sentences, baseline([s.text for s in sentences]))
    replies = [pair.reply for pair in load_pairs("guyu")[:_TIMED]]
    for model in models:
        judge = Judge.load(model)
        for name, sentences in sets.items():
            verdicts = judge.classify(dict.fromkeys(sentence.text for sentence in sentences))
            found = {verdict.text: verdict.emotion for verdict in verdicts}
            report(f"{model} on {name}", sentences, [found[s.text] for s in sentences])
        labelled = LabelledDialogues(judge, [[sentence] for sentence in ecg()[split]])
        print(f"\ncalibration error {calibration_error(*labelled.predictions()):.3f}")
        print(f"{len(replies) / seconds(partial(judge.classify, replies)):,.0f} replies a second")


def report(title: str, sentences: Sequence[Utterance], predicted: Sequence[str]) -> None:
    given = [sentence.emotion for sentence in sentences]
    print(f"\n{title}")
    print_agreement(agreement(given, predicted))
    counts = Counter(zip(given, predicted, strict=True))
    rows = [[row, *(str(counts[row, column]) for column in EMOTIONS)] for row in EMOTIONS]
    print_table([["given \\ found", *EMOTIONS], *rows])


if __name__ == "__main__":
    tyro.cli(main)
