"""CAN-GRU (CCL 2020): its utterance encoder, and its four context models. Those are a GRU over the
turns, bidirectional or not, with or without attention over its states.

The write-up classifies the attended state alone. We add the GRU's state to it: early in training
attention is flat, every turn of a dialogue looks the same, and learning can stall there.

Shapes: D dialogues, L turns in the longest, N utterances, T tokens, H hidden width.
"""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from classify.models.encoders import Convolutions, max_pool
from classify.models.network import Context
from runtime.nn.gru import GRU, BiGRU
from runtime.settings import ModelSettings


class CANEncoder(nn.Module):
    """Convolutional self-attention: the maximum of two attentions' product."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        # Two each of Q, K and V. Every sixth map is one's own, so each has filters of all widths.
        self.projections = Convolutions(settings.embedding_size, 6 * settings.hidden_size)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        maps = self.projections(vectors, mask).unflatten(2, (-1, 3, 2))  # [N, T, H, 3, 2]
        query, key, value = maps.permute(3, 0, 4, 1, 2).contiguous()
        one, other = scaled_dot_product_attention(query, key, value, mask[:, None, None]).unbind(1)
        return max_pool(one * other, mask)


class DialogueGRU(Context):
    def __init__(self, variant: str, size: int) -> None:
        super().__init__()
        self.attends = variant.endswith("a")
        bidirectional = variant.startswith("bi")
        self.reader = BiGRU(size, size) if bidirectional else GRU(size, size)
        self.output = nn.Sequential(nn.Linear(2 * size if bidirectional else size, size), nn.Tanh())

    @property
    def streams(self) -> bool:
        return not isinstance(self.reader, BiGRU)

    def forward(self, utterances: Tensor, turns: Tensor) -> Tensor:
        dialogues = (turns == 0).cumsum(0) - 1
        sizes = dialogues.bincount()
        padded = utterances.new_zeros(
            len(sizes), int(sizes.max()), utterances.shape[1]
        )  # [D, L, H]
        padded[dialogues, turns] = utterances
        if isinstance(self.reader, GRU):
            states, mask = self.reader.read(padded), None
        else:
            states = self.reader(padded, sizes)
            mask = torch.arange(padded.shape[1], device=padded.device) < sizes[:, None, None]
        if self.attends:
            states = _attend(states, states, mask, causal=self.streams)
        return self.output(states[dialogues, turns])

    def step(self, utterance: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        previous = past[-1:] if len(past) else None
        state = cast(GRU, self.reader).read(utterance[None], previous)[0]
        if not self.attends:
            return self.output(state), state
        past = torch.cat([past, state])
        return self.output(_attend(state, past)), past


def _attend(
    queries: Tensor, states: Tensor, mask: Tensor | None = None, *, causal: bool = False
) -> Tensor:
    found = scaled_dot_product_attention(queries, states, states, mask, is_causal=causal, scale=1)
    return queries + found
