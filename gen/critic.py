"""A second Babbling that has learned from rated replies which ones suit their posts.

A generator only ever sees good replies, so it cannot tell when a likely frame and a quoted word
make nonsense together. The critic starts from its weights, and learns from its mistakes.

Shapes: B posts, R replies, T reply tokens.
"""

import torch
from torch import Tensor, nn

from corpora.vocabulary import PAD
from gen.network import Babbling
from gen.prompts import Prompts
from gen.search import Found
from gen.settings import GeneratorSettings
from runtime.folder import StoredModel

FOLDER = "critic"
"""Within its generator's folder."""

_LIKELIHOOD = 0.15  # the weight of a candidate's log probability, beside the critic's log odds


class CriticNetwork(nn.Module):
    def __init__(self, reader: Babbling) -> None:
        super().__init__()
        self.reader = reader
        size = reader.readout.out_features
        self.head = nn.Sequential(nn.Linear(2 * size, size), nn.ReLU(), nn.Linear(size, 1))

    def forward(self, prompts: Prompts, replies: Tensor, answered: Tensor) -> Tensor:
        """The log odds [R] that `replies` [R, T] suit the rows `answered` [R] of the prompts."""
        features, real = self.reader.read(prompts, replies, answered), replies[..., None] != PAD
        pooled = features.masked_fill(~real, -1).amax(1), (features * real).sum(1) / real.sum(1)
        return self.head(torch.cat(pooled, dim=1))[:, 0].float()


class Critic(StoredModel[GeneratorSettings, CriticNetwork]):
    kind = "critic"
    settings_type = GeneratorSettings

    def _build(self) -> CriticNetwork:
        return CriticNetwork(Babbling.sized(self.settings, self.vocabularies, self.emotions))

    def choose(self, prompts: Prompts, candidates: Found) -> Tensor:
        """[B, T]: for each prompt, the best of its equally many candidates, which lie together."""
        tokens, requests = candidates.tokens, len(prompts.posts)
        tokens = tokens[:, : int((tokens != PAD).sum(1).max())]
        answered = torch.arange(len(tokens), device=tokens.device) // (len(tokens) // requests)
        distinct, which = torch.column_stack([answered, tokens]).unique(dim=0, return_inverse=True)
        odds = self.network(prompts, distinct[:, 1:], distinct[:, 0])[which]
        merit = odds + _LIKELIHOOD * candidates.scores
        best = merit.view(requests, -1).argmax(1)
        return tokens.unflatten(0, (requests, -1))[torch.arange(requests), best]
