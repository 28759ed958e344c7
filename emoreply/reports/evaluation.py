"""`evaluate --report`"""

from collections import Counter
from collections.abc import Mapping
from random import Random

from corpora.emotions import in_order
from emoreply.reports.pages import write_page
from emoreply.reports.tables import MEASURES, evaluation_rows
from gen.evaluation.bootstrap import Estimate
from gen.evaluation.scores import Evaluation, ScoredReplies

System = tuple[ScoredReplies, Evaluation, Mapping[str, Estimate]]
"""With its gains over the first."""

_COMMONEST = 10
_SAMPLES = 5


def write_report(systems: Mapping[str, System], path: str) -> None:
    first = next(iter(systems))
    described = [_described(name, *system, first) for name, system in systems.items()]
    write_page("evaluation.html", {"systems": described, "measures": MEASURES}, path)


def _described(
    name: str,
    scored: ScoredReplies,
    evaluation: Evaluation,
    gains: Mapping[str, Estimate],
    first: str,
) -> dict[str, object]:
    judged = list(zip(scored.replies, scored.verdicts, strict=True))
    seen = Counter((pair.emotion, verdict) for pair, verdict in judged)
    asked = in_order(evaluation.emotions)
    verdicts = in_order([*asked, *scored.verdicts])
    # One seed for all, so that systems with the same posts in the same order show the same ones.
    groups = {e: [each for each in judged if each[0].emotion == e] for e in asked} or {"": judged}
    return {
        "name": name,
        "evaluation": evaluation,
        "rows": evaluation_rows(evaluation, gains, first),
        "confusion": {e: {verdict: seen[e, verdict] for verdict in verdicts} for e in asked},
        "commonest": Counter(pair.reply for pair in scored.replies).most_common(_COMMONEST),
        "samples": {e: Random(e).sample(g, min(len(g), _SAMPLES)) for e, g in groups.items()},
    }
