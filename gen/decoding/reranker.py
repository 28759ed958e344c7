"""A second network that has learned from rated replies which ones suit their posts.

A generator only ever sees good replies, so it cannot tell when a likely phrase and a quoted word
make nonsense together. The reranker starts from its weights, and learns from its mistakes.

Shapes: B posts, R replies, T reply tokens.
"""

import torch
from torch import Tensor, nn

from corpora.text.vocabulary import PAD
from gen.decoding.search import Hypotheses
from gen.inputs import Batch
from gen.models.network import Network, build_network
from gen.settings import GeneratorSettings
from runtime.folder import StoredModel

_LIKELIHOOD = 0.15  # the weight of a candidate's log probability, beside the reranker's log odds


class RerankerNetwork(nn.Module):
    def __init__(self, reader: Network) -> None:
        super().__init__()
        self.reader = reader
        size = reader.feature_size
        self.head = nn.Sequential(nn.Linear(2 * size, size), nn.ReLU(), nn.Linear(size, 1))

    def forward(self, batch: Batch, replies: Tensor, answered: Tensor) -> Tensor:
        """The log odds [R] that `replies` [R, T] suit the rows `answered` [R] of the batch."""
        features = self.reader.read(batch, replies, answered)
        mask = replies[..., None] != PAD
        maximum = features.masked_fill(~mask, -torch.inf).amax(1)
        mean = (features * mask).sum(1) / mask.sum(1)
        return self.head(torch.cat([maximum, mean], dim=1))[:, 0].float()


class Reranker(StoredModel[GeneratorSettings, RerankerNetwork]):
    kind = "critic"
    settings_type = GeneratorSettings

    def _build(self) -> RerankerNetwork:
        return RerankerNetwork(build_network(self.settings, self.vocabularies, self.emotions))

    def rescored(self, batch: Batch, candidates: Hypotheses) -> Hypotheses:
        """Each request has equally many candidates, which lie together."""
        tokens, requests = candidates.tokens, len(batch.posts)
        tokens = tokens[:, : int((tokens != PAD).sum(1).max())]
        answered = torch.arange(len(tokens), device=tokens.device) // (len(tokens) // requests)
        distinct, which = torch.column_stack([answered, tokens]).unique(dim=0, return_inverse=True)
        odds = self.network(batch, distinct[:, 1:], distinct[:, 0])[which]
        return Hypotheses(tokens, odds + _LIKELIHOOD * candidates.scores)
