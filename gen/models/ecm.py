"""The two memories of the Emotional Chatting Machine (Zhou et al., AAAI 2018).

Shapes: B rows, N predictions, M emotion width, V vocabulary.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from corpora.text.vocabulary import END
from gen.models.softmax import Gate


class InternalMemory(nn.Module):
    """An emotion's store, which the decoder reads from and should have spent by the reply's end."""

    def __init__(self, emotions: int, size: int, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.full = nn.Embedding(emotions, size)
        self.read_gate = nn.Linear(input_size + hidden_size, size)
        self.write_gate = nn.Linear(hidden_size, size)

    def read(self, memory: Tensor, inputs: Sequence[Tensor]) -> Tensor:
        """From the last word, the context and the decoder's last state: [B, M]."""
        return self.read_gate(torch.cat(list(inputs), dim=-1)).sigmoid() * memory

    def write(self, memory: Tensor, state: Tensor) -> Tensor:
        return self.write_gate(state).sigmoid() * memory


class ExternalMemory(nn.Module):
    """Chooses between a lexicon of emotion words and all other words."""

    lexicon: Tensor  # [V], true for its words

    def __init__(self, tokens: int, feature_size: int) -> None:
        super().__init__()
        self.choice = nn.Linear(feature_size, 1)
        self.register_buffer("lexicon", torch.zeros(tokens, dtype=torch.bool))

    def forward(self, features: Tensor) -> Gate:
        return Gate(self.choice(features)[:, 0].float(), self.lexicon)


def induce_lexicon(counts: Tensor, size: int, emotional: Sequence[int]) -> Tensor:
    """From counts [emotions, V] to [V]: the `size` words likeliest in each `emotional` row.

    They are ranked by the z-score of their log odds against all other emotions (Monroe et al.,
    2008), so that a word needs both a lean and enough cases.
    """
    inside, outside = counts + 0.5, counts.sum(0) - counts + 0.5
    log_odds = (inside / inside.sum(1, True)).logit() - (outside / outside.sum(1, True)).logit()
    variance = 1 / inside + 1 / outside
    scores = (log_odds / variance.sqrt())[list(emotional)]
    scores[:, : END + 1] = 0
    best, words = scores.topk(min(size, scores.shape[1]))
    return torch.zeros(counts.shape[1], dtype=torch.bool).index_fill(0, words[best > 0], True)
