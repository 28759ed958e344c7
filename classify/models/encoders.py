"""The plain CNN encoder, and the pooling that all utterance encoders share.

An encoder goes from token vectors [N, T, E] and their `mask` [N, T], false at padding, to [N, H].

Shapes: N utterances, T tokens, E embedding and H hidden width.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from runtime.nn.linear import Linear
from runtime.settings import ModelSettings

_WIDTHS = (3, 4, 5)


class Convolutions(nn.Module):
    """Filters of widths 3, 4 and 5, a third of `size` each, that keep the length: [N, T, size]."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        each, extra = divmod(size, len(_WIDTHS))
        maps = [each + 1] * extra + [each] * (len(_WIDTHS) - extra)
        self.filters = nn.ModuleList(
            Linear(width * input_size, count) for width, count in zip(_WIDTHS, maps, strict=True)
        )

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        vectors = vectors * mask[..., None]  # so that padding reads like the edge of the text
        features = []
        for width, layer in zip(_WIDTHS, self.filters, strict=True):
            padded = pad(vectors, (0, 0, (width - 1) // 2, width // 2))
            windows = padded.unfold(1, width, 1).flatten(2)  # [N, T, E x width]
            features.append(layer(windows))
        return torch.cat(features, dim=2).relu()


class CNNEncoder(Convolutions):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings.embedding_size, settings.hidden_size)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return max_pool(super().forward(vectors, mask), mask)


def max_pool(features: Tensor, mask: Tensor) -> Tensor:
    """Over the tokens."""
    return features.masked_fill(~mask[..., None], -torch.inf).max(1).values
