"""What ConceptNet and a lexicon of valence and arousal know about the words of a vocabulary."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from classify.knowledge.conceptnet import Edge
from classify.knowledge.lexicons import Affect

_CHINESE_STOP_WORDS = (
    "的 地 得 了 着 过 是 有 在 和 与 或 也 都 就 还 又 把 被 给 对 从 到 为 之 而 不 没 很 "
    "我 你 您 他 她 它 我们 你们 他们 这 那 这个 那个 一 一个 个 什么 怎么 吗 呢 吧 啊"
)
_UNKNOWN_AFFECT = 0.5


class Knowledge(NamedTuple):
    """A list of edges between token ids, sorted by word. Every token has an edge to itself."""

    words: NDArray[np.int64]
    concepts: NDArray[np.int64]
    strengths: NDArray[np.float32]
    """The edge's weight, scaled to lie from 0 to 1 among its word's edges."""
    affect: NDArray[np.float32]
    """For each token, how strong a feeling it carries, from 0 to 1."""

    @classmethod
    def blank(cls, tokens: int) -> Self:
        ones = np.ones(tokens, np.float32)
        return cls(np.arange(tokens), np.arange(tokens), ones, ones * _UNKNOWN_AFFECT)

    @classmethod
    def gather(
        cls, tokens: Sequence[str], edges: Iterable[Edge], lexicon: Mapping[str, Affect]
    ) -> Self:
        neighbours, rows = _neighbours(tokens, edges), []
        for word in range(len(tokens)):
            found = neighbours.get(word, {})
            rows += [(word, word, 1.0)]
            rows += [(word, *edge) for edge in zip(found, _scaled(found.values()), strict=True)]
        words, concepts, strengths = zip(*rows, strict=True)
        intensities = (np.hypot(f.valence - 0.5, f.arousal / 2) for f in lexicon.values())
        affect = dict(zip(lexicon, _scaled(intensities), strict=True))
        return cls(
            np.array(words),
            np.array(concepts),
            np.array(strengths, np.float32),
            np.array([affect.get(token, _UNKNOWN_AFFECT) for token in tokens], np.float32),
        )


def _neighbours(tokens: Sequence[str], edges: Iterable[Edge]) -> dict[int, dict[int, float]]:
    """Edges of weight 1 or more, either way round, between tokens that are not stop words."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

    stop_words = {"", *ENGLISH_STOP_WORDS, *_CHINESE_STOP_WORDS.split()}
    ids = {token: index for index, token in enumerate(tokens) if token not in stop_words}
    neighbours: dict[int, dict[int, float]] = defaultdict(dict)
    for start, end, weight in edges:
        if weight >= 1 and start in ids and end in ids and start != end:
            one, other = ids[start], ids[end]
            heaviest = max(weight, neighbours[one].get(other, 0))
            neighbours[one][other] = neighbours[other][one] = heaviest
    return neighbours


def _scaled(numbers: Iterable[float]) -> list[float]:
    """From 0 for the least to 1 for the greatest, or all 1 if they are the same."""
    values = list(numbers)
    least, most = min(values, default=0), max(values, default=0)
    return [(value - least) / (most - least) if most > least else 1 for value in values]
