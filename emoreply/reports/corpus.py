"""`data --report`"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from corpora.emotions import in_order
from corpora.records import Pair, Utterance, dialogues_of
from corpora.text.normalise import normalise
from corpora.transitions import Transitions
from emoreply.reports.pages import write_page

_COMMONEST = 10
_BAND, _BANDS = 5, 10  # of lengths, in characters


def write_report(
    name: str, records: Sequence[Pair | Utterance], statistics: list[list[str]], path: str
) -> None:
    """Transitions run from post to reply, or from one turn of a dialogue to the next."""
    if pairs := [record for record in records if isinstance(record, Pair)]:
        from emoreply.labelling import mostly_unlabelled, transitions_in

        kind, texts = "replies", [pair.reply for pair in pairs]
        transitions, judged = transitions_in(pairs), mostly_unlabelled(pairs)
    else:
        utterances = [record for record in records if isinstance(record, Utterance)]
        turns = (each for dialogue in dialogues_of(utterances) for each in pairwise(dialogue))
        kind, texts = "texts", [utterance.text for utterance in utterances]
        transitions = Transitions.count(Pair("", "", b.emotion, a.emotion) for a, b in turns)
        judged = False
    texts = list(map(normalise, texts))
    labels = Counter(record.emotion for record in records)
    charts = {
        f"Labels of the {kind}": [(label, labels[label]) for label in in_order(labels)],
        f"Lengths of the {kind}": _lengths(texts),
        f"Commonest {kind}": Counter(texts).most_common(_COMMONEST),
    }
    values = {"name": name, "statistics": statistics, "transitions": transitions.counts}
    write_page("corpus.html", values | {"judged": judged, "charts": charts}, path)


def _lengths(texts: list[str]) -> list[tuple[str, int]]:
    bands = Counter(min(len(text) // _BAND, _BANDS) for text in texts)
    names = [f"{n * _BAND} to {(n + 1) * _BAND - 1}" for n in range(_BANDS)] + ["more"]
    return [(names[band], bands[band]) for band in range(max(bands) + 1)]
