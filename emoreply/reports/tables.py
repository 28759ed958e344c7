"""Results as text for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from corpora.emotions import in_order
from corpora.formats.writers import printable

if TYPE_CHECKING:
    from classify.metrics import Agreement
    from gen.evaluation.bootstrap import Estimate
    from gen.evaluation.ratings import RatedSystem, RaterAgreement
    from gen.evaluation.scores import Evaluation

MEASURES = {
    "replies": ("replies", ","),
    "guarded": ("  guarded", ","),
    "proxy": ("proxy", ".3f"),
    "emotion_accuracy": ("emotion accuracy", ".3f"),
    "accuracy_without_emoticons": ("  without emoticons", ".3f"),
    "relevance": ("relevance", ".3f"),
    "fluency": ("fluency", ".3f"),
    "echo": ("echo", ".3f"),
    "obscenity": ("obscenity", ".3f"),
    "bleu": ("BLEU", ".2f"),
    "distinct_1": ("distinct-1", ".3f"),
    "distinct_2": ("distinct-2", ".3f"),
    "distinct_replies": ("distinct replies", ".3f"),
    "distinct_frames": ("  without copied runs", ".3f"),
}


def print_table(rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """Columns in line, the first `left` of them to the left. Nothing is cut to fit a screen."""
    table = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [cell + gaps[n] if n < left else gaps[n] + cell for n, cell in enumerate(row)]
        print("  ".join(cells).rstrip())


def evaluation_rows(
    evaluation: "Evaluation", gains: Mapping[str, "Estimate"] | None, over: str
) -> list[list[str]]:
    groups = evaluation.emotions | {"overall": evaluation.overall}
    rows = [["", *groups, "95% interval", f"gain over {over}" if gains else ""]]
    for measure, (title, form) in MEASURES.items():
        values = (getattr(scores, measure) for scores in groups.values())
        interval = evaluation.intervals.get(measure)
        rows.append(
            [
                title,
                *(_shown(value, form) for value in values),
                "{:.3f} to {:.3f}".format(*interval) if interval else "",
                _estimate((gains or {}).get(measure), "+.3f"),
            ]
        )
    return rows


def print_evaluation(
    evaluation: "Evaluation", gains: Mapping[str, "Estimate"] | None = None, over: str = ""
) -> None:
    print_table(evaluation_rows(evaluation, gains, over))
    print("The proxy is a stand-in for the task's 0-2 score, on a stricter scale. It is no rating.")
    print(f"Signature: {evaluation.signature}")
    if evaluation.bleu_signature:
        overall = evaluation.overall
        print(f"BLEU covers the {overall.with_references:,} replies that have references")
        print(f"BLEU signature: {evaluation.bleu_signature}")
    if evaluation.overall.relevance is None:
        print("Relevance and the proxy need replies to ten or more different posts.")
    if evaluation.unknown_to_judge:
        names = ", ".join(evaluation.unknown_to_judge)
        print(f"The judge does not know {names}, so accuracy leaves those replies out.")


def print_comparison(evaluations: Mapping[str, "Evaluation"]) -> None:
    rows = [
        [title, *(_shown(getattr(each.overall, measure), form) for each in evaluations.values())]
        for measure, (title, form) in MEASURES.items()
    ]
    print_table([["overall", *evaluations], *rows])


def _shown(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def print_ratings(systems: Mapping[str, "RatedSystem"], raters: Iterable["RaterAgreement"]) -> None:
    emotions = in_order(name for system in systems.values() for name in system.emotions)
    rows = [
        ["", "replies", "fit", "specific", *emotions, "score (95% interval)", "gain over the first"]
    ]
    for name, system in systems.items():
        scores = (f"{system.emotions[e]:.2f}" if e in system.emotions else "-" for e in emotions)
        estimates = _estimate(system.score, ".2f"), _estimate(system.gain, "+.2f")
        shares = f"{system.fits:.2f}", _shown(system.specific, ".2f")
        rows.append([name, f"{system.replies:,}", *shares, *scores, *estimates])
    print_table(rows)
    for pair in raters:
        kappa = "undefined" if pair.kappa is None else f"{pair.kappa:.2f}"
        names = printable(" and ".join(pair.raters))
        print(f"{names} agree on {pair.same:.0%} of {pair.rows:,} rows; Cohen's kappa {kappa}")


def _estimate(found: "Estimate | None", form: str) -> str:
    return f"{found.mean:{form}} ({found.low:{form}} to {found.high:{form}})" if found else ""


def print_agreement(agreement: "Agreement") -> None:
    rows = [
        [name, f"{score.count:,}", *(f"{x:.3f}" for x in (score.precision, score.recall, score.f1))]
        for name, score in agreement.classes.items()
    ]
    print_table([["emotion", "texts", "precision", "recall", "F1"], *rows])
    figures = ", ".join(f"{name} {value:.3f}" for name, value in agreement.figures.items())
    print(f"{agreement.count:,} texts scored: {figures}")
