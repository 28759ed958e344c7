"""KET's dynamic context-aware affective graph attention: each token looks at its concepts.

The graph is a sorted list of edges, and a batch reads only the edges of its own tokens.

Shapes: V tokens in the vocabulary, N utterances, P tokens in them, G edges of those tokens,
E embedding width.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from classify.knowledge.graph import Knowledge

_EDGE_LISTS = ("words", "concepts", "strengths")


class Attended(NamedTuple):
    """For each edge [G]: which of the P tokens it leaves, its concept, and the attention on it."""

    sources: Tensor
    concepts: Tensor
    attention: Tensor


class ConceptAttention(nn.Module):
    words: Tensor
    concepts: Tensor
    strengths: Tensor
    affect: Tensor

    def __init__(self, tokens: int) -> None:
        super().__init__()
        self.balance = nn.Parameter(torch.full((tokens,), 0.5))  # the paper's lambda
        self.set_knowledge(Knowledge.blank(tokens))

    def set_knowledge(self, knowledge: Knowledge) -> None:
        """The knowledge is kept among the weights, so a saved model carries it."""
        for name, values in knowledge._asdict().items():
            self.register_buffer(name, torch.from_numpy(values))

    def _load_from_state_dict(self, weights: Mapping[str, Tensor], prefix: str, *rest: Any) -> None:
        edges = len(weights[prefix + "words"])  # which no setting says
        for name in _EDGE_LISTS:
            self.register_buffer(name, self.get_buffer(name).new_empty(edges))
        super()._load_from_state_dict(weights, prefix, *rest)

    def attend(
        self, tokens: Tensor, rows: Tensor, contexts: Tensor, embedding: nn.Module
    ) -> Attended:
        """`tokens` [P] come from the utterances `rows` [P], which have `contexts` [N, E]."""
        starts = torch.searchsorted(self.words, tokens)
        counts = torch.searchsorted(self.words, tokens, right=True) - starts
        sources = torch.repeat_interleave(counts)
        shifts = starts - (counts.cumsum(0) - counts)
        edges = torch.arange(len(sources), device=sources.device) + shifts[sources]
        concepts = self.concepts[edges]

        distinct, which = concepts.unique(return_inverse=True)
        cosines = (normalize(contexts) @ normalize(embedding(distinct)).T).float().flatten()
        cells = rows[sources] * len(distinct) + which
        related = self.strengths[edges] * cosines.index_select(0, cells).abs()
        balance = self.balance.index_select(0, concepts)
        weights = (balance * related + (1 - balance) * self.affect[concepts]).exp()
        totals = weights.new_zeros(len(tokens)).index_add(0, sources, weights)
        return Attended(sources, concepts, weights / totals.index_select(0, sources))


def weighted_concepts(attended: Attended, embedding: nn.Embedding) -> Tensor:
    """[P, E]. Every token has an edge, to itself at least."""
    sizes = attended.sources.bincount()
    return embedding_bag(
        attended.concepts,
        embedding.weight,
        sizes.cumsum(0) - sizes,
        mode="sum",
        per_sample_weights=attended.attention,
    )
