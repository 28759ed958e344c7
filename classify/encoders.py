"""From an utterance's token vectors [N, T, E], and which of them are `real` [N, T], to [N, H].

Shapes: N utterances, T tokens, E embedding and H hidden width.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention

from runtime.layers import Dropout, Linear
from runtime.recurrent import BiGRU
from runtime.settings import ModelSettings

_WIDTHS = (3, 4, 5)


class BiGRUEncoder(nn.Module):
    """AGHMN's utterance reader: a BiGRU, the maximum over tokens, and a tanh layer."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.reader = BiGRU(settings.embedding_size, settings.hidden_size)
        self.dropout = Dropout(settings.dropout)
        self.output = nn.Linear(2 * settings.hidden_size, settings.hidden_size)

    def forward(self, vectors: Tensor, real: Tensor) -> Tensor:
        pooled = maximum(self.reader(vectors, real.sum(1)), real)
        return self.output(self.dropout(pooled)).tanh()


class Convolutions(nn.Module):
    """Filters of widths 3, 4 and 5, a third of `size` each, that keep the length: [N, T, size]."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        maps = [len(range(start, size, len(_WIDTHS))) for start in range(len(_WIDTHS))]
        self.filters = nn.ModuleList(
            Linear(width * input_size, count) for width, count in zip(_WIDTHS, maps, strict=True)
        )

    def forward(self, vectors: Tensor, real: Tensor) -> Tensor:
        vectors = vectors * real[..., None]  # so that padding reads like the edge of the text
        features = [
            layer(pad(vectors, (0, 0, (width - 1) // 2, width // 2)).unfold(1, width, 1).flatten(2))
            for width, layer in zip(_WIDTHS, self.filters, strict=True)
        ]
        return torch.cat(features, dim=2).relu()


class CNNEncoder(Convolutions):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings.embedding_size, settings.hidden_size)

    def forward(self, vectors: Tensor, real: Tensor) -> Tensor:
        return maximum(super().forward(vectors, real), real)


class CANEncoder(nn.Module):
    """CAN-GRU's convolutional self-attention: the maximum of two attentions' product."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        # Two each of Q, K and V. Every sixth map is one's own, so each has filters of all widths.
        self.projections = Convolutions(settings.embedding_size, 6 * settings.hidden_size)

    def forward(self, vectors: Tensor, real: Tensor) -> Tensor:
        maps = self.projections(vectors, real).unflatten(2, (-1, 3, 2))  # [N, T, H, 3, 2]
        query, key, value = maps.permute(3, 0, 4, 1, 2).contiguous()
        one, other = scaled_dot_product_attention(query, key, value, real[:, None, None]).unbind(1)
        return maximum(one * other, real)


ENCODERS = {"bigru": BiGRUEncoder, "cnn": CNNEncoder, "can": CANEncoder}


def maximum(features: Tensor, real: Tensor) -> Tensor:
    return features.masked_fill(~real[..., None], -torch.inf).max(1).values
