"""A classifier's network: token vectors, a reading of each utterance in its dialogue, and a head.

Shapes: N utterances, T tokens, E embedding and H hidden width.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor, nn

from classify.context import Context
from classify.dialogue_gru import DialogueGRU
from classify.encoders import ENCODERS
from classify.hyperbolic import Anchors
from classify.memory import Memory
from classify.settings import ClassifierSettings
from corpora.errors import InputError
from corpora.vocabulary import PAD, UNK
from runtime.layers import Dropout

_GROUP = 32  # rows
_TRANSFORMER_GROUP = 16


class Network(nn.Module, ABC):
    def __init__(self, settings: ClassifierSettings, tokens: int) -> None:
        super().__init__()
        self.settings = settings
        self.dropout = Dropout(settings.dropout)
        self.embedding = nn.Embedding(tokens, settings.embedding_size)
        self.embedding.requires_grad_(not settings.freeze_vectors)

    def _add_head(self, emotions: int) -> None:
        """Call this last: a checkpoint knows the optimiser's state by the order of the weights."""
        size, variant = self.settings.hidden_size, self.settings.metric_learning
        self.head = nn.Linear(size, emotions)
        self.anchors = None if variant == "none" else Anchors(variant, emotions, size)

    def forward(self, tokens: Tensor, turns: Tensor) -> Tensor:
        return self.logits(self.read(tokens, turns))

    def logits(self, readings: Tensor) -> Tensor:
        return self.head(self.dropout(readings))

    @abstractmethod
    def read(self, tokens: Tensor, turns: Tensor, nudge: Tensor | float = 0.0) -> Tensor:
        """Utterances [N, T], each with its place in its dialogue [N], to [N, H].

        `nudge` [N, T, E] is added to the tokens' vectors.
        """

    @abstractmethod
    def listener(self) -> Callable[[Tensor], Tensor]:
        """`read` for one dialogue, a turn at a time: [1, T] to [1, H]."""

    def _with_unknowns(self, tokens: Tensor) -> Tensor:
        if not self.training:
            return tokens
        dropped = torch.rand(tokens.shape, device=tokens.device) < self.settings.token_dropout
        return tokens.masked_fill(dropped & (tokens != PAD), UNK)


class DialogueNetwork(Network):
    """An utterance encoder, and then a context model."""

    def __init__(
        self,
        settings: ClassifierSettings,
        *,
        tokens: int,
        emotions: int,
        encoder: nn.Module | None = None,
    ) -> None:
        super().__init__(settings, tokens)
        self.encoder = encoder or ENCODERS[settings.encoder](settings)
        self.context = _context(settings)
        self._add_head(emotions)

    def read(self, tokens: Tensor, turns: Tensor, nudge: Tensor | float = 0.0) -> Tensor:
        return self.context(self._read_alone(tokens, nudge), turns)

    def listener(self) -> Callable[[Tensor], Tensor]:
        if not self.context.streams:
            raise InputError(
                f"a {self.settings.context} model reads later turns too; give it whole dialogues"
            )
        past = self.head.weight.new_zeros(0, self.settings.hidden_size)

        def listen(tokens: Tensor) -> Tensor:
            nonlocal past
            reading, past = self.context.step(self._read_alone(tokens), past)
            return reading

        return listen

    def _read_alone(self, tokens: Tensor, nudge: Tensor | float = 0.0) -> Tensor:
        real, vectors = tokens != PAD, self.embedding(self._with_unknowns(tokens)) + nudge

        def encode(rows: Tensor, width: int) -> Tensor:
            return self.encoder(self.dropout(vectors[rows, :width]), real[rows, :width])

        size = _TRANSFORMER_GROUP if self.settings.pretrained else _GROUP
        return by_length(encode, real.sum(1), size)


def by_length(read: Callable[[Tensor, int], Tensor], lengths: Tensor, size: int = _GROUP) -> Tensor:
    """`read(rows, longest of them)` for all rows, in their order.

    A dialogue mixes short and long turns. Reading like with like saves most of the padding.
    """
    lengths, order = lengths.sort()
    size = size if 3 * lengths.sum() < 2 * len(lengths) * lengths[-1] else len(lengths)
    groups = zip(order.split(size), lengths.split(size), strict=True)
    return torch.cat([read(rows, int(widths[-1])) for rows, widths in groups])[order.argsort()]


def _context(settings: ClassifierSettings) -> Context:
    if settings.context == "none":
        return Context()
    if "-" in settings.context:
        return Memory(settings.context, settings.hidden_size, settings.window)
    return DialogueGRU(settings.context, settings.hidden_size)
