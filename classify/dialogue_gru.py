"""CAN-GRU's four context models (CCL 2020): a GRU over the turns, one-way or two-way, with or
without attention over its states.

The write-up classifies the attended state alone. We add the GRU's state to it: early in training
attention is flat, every turn of a dialogue looks the same, and learning can stall there.

Shapes: D dialogues, L turns in the longest, N utterances, H hidden width.
"""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from classify.context import Context
from runtime.gru import GRU
from runtime.recurrent import BiGRU


class DialogueGRU(Context):
    def __init__(self, variant: str, size: int) -> None:
        super().__init__()
        self.attends = variant.endswith("a")
        two_way = variant.startswith("bi")
        self.reader = BiGRU(size, size) if two_way else GRU(size, size)
        self.output = nn.Sequential(nn.Linear(size * (1 + two_way), size), nn.Tanh())

    @property
    def streams(self) -> bool:
        return not isinstance(self.reader, BiGRU)

    def forward(self, utterances: Tensor, turns: Tensor) -> Tensor:
        dialogues = (turns == 0).cumsum(0) - 1
        sizes = dialogues.bincount()
        grid = utterances.new_zeros(len(sizes), int(sizes.max()), utterances.shape[1])  # [D, L, H]
        grid[dialogues, turns] = utterances
        if isinstance(self.reader, GRU):
            states, real = self.reader.read(grid), None
        else:
            states = self.reader(grid, sizes)
            real = torch.arange(grid.shape[1], device=grid.device) < sizes[:, None, None]
        if self.attends:
            states = _attend(states, states, real, causal=self.streams)
        return self.output(states[dialogues, turns])

    def step(self, utterance: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        state = cast(GRU, self.reader).read(utterance[None], past[-1:] if len(past) else None)[0]
        if not self.attends:
            return self.output(state), state
        past = torch.cat([past, state])
        return self.output(_attend(state, past)), past


def _attend(
    queries: Tensor, states: Tensor, real: Tensor | None = None, *, causal: bool = False
) -> Tensor:
    found = scaled_dot_product_attention(queries, states, states, real, is_causal=causal, scale=1)
    return queries + found
