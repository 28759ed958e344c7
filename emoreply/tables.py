"""Results as text for a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from corpora.emotions import in_order
from runtime.console import printable

if TYPE_CHECKING:
    from classify.metrics import Agreement
    from gen.evaluation.scores import Evaluation


def print_table(rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """Columns in line, the first `left` of them to the left. Nothing is cut to fit a screen."""
    table = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [cell + gaps[n] if n < left else gaps[n] + cell for n, cell in enumerate(row)]
        print("  ".join(cells).rstrip())


def print_evaluation(evaluation: "Evaluation") -> None:
    rows = [["emotion", "replies", "accuracy", "BLEU", "distinct-1", "distinct-2", "distinct"]]
    for name, scores in [*evaluation.emotions.items(), ("overall", evaluation.overall)]:
        accuracy = "-" if scores.emotion_accuracy is None else f"{scores.emotion_accuracy:.3f}"
        bleu = "-" if scores.bleu is None else f"{scores.bleu:.2f}"
        shares = (scores.distinct_1, scores.distinct_2, scores.distinct_replies)
        rows.append([name, f"{scores.replies:,}", accuracy, bleu, *(f"{x:.3f}" for x in shares)])
    print_table(rows)
    print("accuracy: the judge finds the emotion asked for; distinct: share of different replies")
    if evaluation.bleu_signature:
        overall = evaluation.overall
        print(f"BLEU covers the {overall.with_references:,} replies that have references")
        print(f"BLEU signature: {evaluation.bleu_signature}")
    if evaluation.unknown_to_judge:
        names = ", ".join(evaluation.unknown_to_judge)
        print(f"The judge does not know {names}, so accuracy leaves those replies out.")


def print_agreement(agreement: "Agreement") -> None:
    rows = [
        [name, f"{score.count:,}", *(f"{x:.3f}" for x in (score.precision, score.recall, score.f1))]
        for name, score in agreement.classes.items()
    ]
    print_table([["emotion", "texts", "precision", "recall", "F1"], *rows])
    figures = ", ".join(f"{name} {value:.3f}" for name, value in agreement.figures.items())
    print(f"{agreement.count:,} texts scored: {figures}")


def describe_emotions(labels: Iterable[str | None]) -> str:
    counts = Counter(labels)
    parts = [f"{name} {counts[name]:,}" for name in in_order(counts)]
    return ", ".join(parts + ([f"unlabelled {counts[None]:,}"] if None in counts else []))
