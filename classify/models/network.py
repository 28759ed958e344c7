"""What every classifier's network has: an embedding, features for each utterance, and a head.

Shapes: N utterances, T tokens, E embedding and H hidden width.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor, nn

from classify.models.hyperbolic import Anchors
from classify.settings import ClassifierSettings
from corpora.text.vocabulary import PAD, UNK

_GROUP = 32  # rows


class Network(nn.Module, ABC):
    def __init__(self, settings: ClassifierSettings, tokens: int) -> None:
        super().__init__()
        self.settings = settings
        self.dropout = nn.Dropout(settings.dropout)
        self.embedding = nn.Embedding(tokens, settings.embedding_size)
        self.embedding.requires_grad_(not settings.freeze_vectors)

    def _add_head(self, emotions: int) -> None:
        """Call this last: a checkpoint knows the optimiser's state by the order of the weights."""
        size, variant = self.settings.hidden_size, self.settings.metric_learning
        self.head = nn.Linear(size, emotions)
        self.anchors = None if variant == "none" else Anchors(variant, emotions, size)

    def forward(self, tokens: Tensor, turns: Tensor) -> Tensor:
        return self.logits(self.read(tokens, turns))

    def logits(self, features: Tensor) -> Tensor:
        return self.head(self.dropout(features))

    @abstractmethod
    def read(self, tokens: Tensor, turns: Tensor, perturbation: Tensor | float = 0.0) -> Tensor:
        """Utterances [N, T], each with its place in its dialogue [N], to [N, H].

        `perturbation` [N, T, E] is added to the tokens' vectors, for adversarial training.
        """

    @abstractmethod
    def stream(self) -> Callable[[Tensor], Tensor]:
        """`read` for one dialogue, a turn at a time: [1, T] to [1, H]."""

    def _drop_tokens(self, tokens: Tensor) -> Tensor:
        if not self.training:
            return tokens
        dropped = torch.rand(tokens.shape, device=tokens.device) < self.settings.token_dropout
        return tokens.masked_fill(dropped & (tokens != PAD), UNK)


class Context(nn.Module):
    """Reads each utterance in the light of its dialogue. This base class reads it alone."""

    def forward(self, utterances: Tensor, turns: Tensor) -> Tensor:
        """[N, H] to [N, H]. Dialogues lie end to end, and `turns` [N] counts from 0 within each."""
        return utterances

    def step(self, utterance: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        """The same for one new turn [1, H], and the `past` for the next. It starts as [0, H]."""
        return utterance, past

    @property
    def streams(self) -> bool:
        """False if a turn's features depend on later turns."""
        return True


def by_length(read: Callable[[Tensor, int], Tensor], lengths: Tensor, size: int = _GROUP) -> Tensor:
    """`read(rows, longest of them)` for all rows, in their order.

    A dialogue mixes short and long turns. Reading like with like saves most of the padding.
    """
    lengths, order = lengths.sort()
    padded_tokens = len(lengths) * lengths[-1]
    if 3 * lengths.sum() >= 2 * padded_tokens:  # a third or less is padding, which one call beats
        size = len(lengths)
    results = [
        read(rows, int(widths[-1]))
        for rows, widths in zip(order.split(size), lengths.split(size), strict=True)
    ]
    return torch.cat(results)[order.argsort()]
