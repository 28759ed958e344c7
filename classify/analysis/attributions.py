"""Which concepts KET's verdicts rest on, by attention times gradient."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from classify.classifier import Classifier
from classify.models.ket import KET
from corpora.batching.batches import sorted_batches
from corpora.errors import InputError
from corpora.text.vocabulary import PAD
from runtime.device import device_of

_SHOWN = 5
_BATCH = 16


class Attribution(NamedTuple):
    word: str
    concept: str
    support: float
    """About how much the concept adds to the verdict's log probability."""


def attributions(model: Classifier, dialogues: Sequence[Sequence[str]]) -> list[list[Attribution]]:
    """For every turn, the concepts of its own words that did most for its verdict."""
    network, spellings = model.network, model.vocabularies["text"].spellings
    if not isinstance(network, KET):
        raise InputError("only a KET model has concepts; train one with --arch ket")
    encoded = model.encode(dialogues)
    supports = [Counter[tuple[str, str]]() for _ in range(len(encoded.utterances))]
    for batch in sorted_batches(encoded.widths, _BATCH):
        rows, tokens, turns = encoded.batch(batch, device_of(network))
        (sources, concepts, _), scores = network.attributions(tokens, turns)
        places = (tokens != PAD).nonzero()[sources]
        words = tokens[places[:, 0], places[:, 1]]
        edges = (column.tolist() for column in (places[:, 0], words, concepts, scores))
        for row, word, concept, share in zip(*edges, strict=True):
            if word != concept:
                supports[rows[row]][spellings[word], spellings[concept]] += share
    return [
        [Attribution(*edge, share) for edge, share in support.most_common(_SHOWN) if share > 0]
        for support in supports
    ]
