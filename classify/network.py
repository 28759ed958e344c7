"""A dialogue classifier: token vectors, an utterance encoder, a context model and a head.

Shapes: N utterances, T tokens, E embedding and H hidden width.
"""

import torch
from torch import Tensor, nn

from classify.context import Context
from classify.dialogue_gru import DialogueGRU
from classify.encoders import ENCODERS
from classify.memory import Memory
from classify.settings import ClassifierSettings
from corpora.vocabulary import PAD, UNK

_GROUP = 32  # utterances


class DialogueNetwork(nn.Module):
    def __init__(
        self,
        settings: ClassifierSettings,
        *,
        tokens: int,
        emotions: int,
        encoder: nn.Module | None = None,
    ) -> None:
        super().__init__()
        self.token_dropout = settings.token_dropout
        self.dropout = nn.Dropout(settings.dropout)
        self.embedding = nn.Embedding(tokens, settings.embedding_size)
        self.embedding.requires_grad_(not settings.freeze_vectors)
        self.encoder = encoder or ENCODERS[settings.encoder](settings)
        self.context = _context(settings)
        self.head = nn.Linear(settings.hidden_size, emotions)

    def forward(self, tokens: Tensor, turns: Tensor, nudge: Tensor | float = 0.0) -> Tensor:
        """Utterances [N, T], each with its place in its dialogue [N], to logits [N, emotions]."""
        return self.head(self.dropout(self.context(self.read(tokens, nudge), turns)))

    def read(self, tokens: Tensor, nudge: Tensor | float = 0.0) -> Tensor:
        """[N, T] to [N, H]. `nudge` [N, T, E] is added to the tokens' vectors."""
        real = tokens != PAD
        if self.training:
            dropped = torch.rand(tokens.shape, device=tokens.device) < self.token_dropout
            tokens = tokens.masked_fill(dropped, UNK)
        vectors = self.embedding(tokens) + nudge
        # A dialogue mixes short and long turns. Reading like with like saves most of the padding.
        lengths, order = real.sum(1).sort()
        size = _GROUP if 2 * lengths.sum() < real.numel() else len(tokens)
        groups = [
            self.encoder(self.dropout(vectors[rows, :width]), real[rows, :width])
            for rows, (*_, width) in zip(order.split(size), lengths.split(size), strict=True)
        ]
        return torch.cat(groups)[order.argsort()]


def _context(settings: ClassifierSettings) -> Context:
    if settings.context == "none":
        return Context()
    if "-" in settings.context:
        return Memory(settings.context, settings.hidden_size, settings.window)
    return DialogueGRU(settings.context, settings.hidden_size)
