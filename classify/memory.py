"""AGHMN's memory of a dialogue (Jiao, Lyu and King, AAAI 2020).

The fusion GRU runs afresh over each turn's own window. One pass over the dialogue would be
cheaper, but in the two-way variant it would show a turn its future.

Shapes: N utterances, K remembered turns, H hidden width.
"""

import torch
from torch import Tensor, nn

from classify.context import Context
from runtime.gru import GRU
from runtime.layers import Linear
from runtime.recurrent import BiGRU


class AttentionGRU(nn.Module):
    """A GRU whose update gate is the attention weight, so that a summary keeps the order."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.from_memory = Linear(size, 2 * size)
        self.from_state = nn.Linear(size, 2 * size)

    def forward(self, memories: Tensor, weights: Tensor) -> Tensor:
        """[N, K, H] and [N, K] to [N, H]. A slot of weight 0 leaves the state as it is."""
        state = torch.zeros_like(memories[:, 0])
        slots = zip(self.from_memory(memories).unbind(1), weights[..., None].unbind(1), strict=True)
        for memory, weight in slots:
            memory_reset, memory_new = memory.chunk(2, dim=1)
            state_reset, state_new = self.from_state(state).chunk(2, dim=1)
            new = (memory_new + (memory_reset + state_reset).sigmoid() * state_new).tanh()
            state = state.lerp(new, weight.to(state.dtype))
        return state


class Memory(Context):
    def __init__(self, variant: str, size: int, window: int) -> None:
        super().__init__()
        fusion, summary = variant.split("-")
        self.window = window
        self.fusion = BiGRU(size, size) if fusion == "bif" else GRU(size, size)
        directions = {"soft": 0, "agru": 1, "biagru": 2}[summary]
        self.summaries = nn.ModuleList(AttentionGRU(size) for _ in range(directions))

    def forward(self, utterances: Tensor, turns: Tensor) -> Tensor:
        queries = turns.nonzero().squeeze(1)
        if not len(queries):
            return utterances
        sizes = turns[queries, None].clamp(max=self.window)
        slots = torch.arange(int(sizes.max()), device=turns.device)
        real = slots < sizes
        windows = utterances[(queries[:, None] - sizes + slots) * real]  # oldest first
        recalled = self._recall(utterances[queries], windows, real)
        return utterances.index_add(0, queries, recalled.to(utterances.dtype))

    def step(self, utterance: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        real = past.new_ones(1, len(past), dtype=torch.bool)
        recalled = self._recall(utterance, past[None], real) if len(past) else 0
        return utterance + recalled, torch.cat([past, utterance])[-self.window :]

    def _recall(self, queries: Tensor, windows: Tensor, real: Tensor) -> Tensor:
        """What `queries` [N, H] take from the `real` [N, K] slots of their `windows` [N, K, H]."""
        if isinstance(self.fusion, BiGRU):
            memories = windows + sum(self.fusion(windows, real.sum(1)).chunk(2, dim=2))
        else:
            memories = windows + self.fusion.read(windows)
        weights = (memories * queries[:, None]).sum(2).masked_fill(~real, -torch.inf).softmax(1)
        if not self.summaries:
            return (weights[..., None] * memories).sum(1)
        orders = [(memories, weights), (memories.flip(1), weights.flip(1))]
        summaries = [read(*order) for read, order in zip(self.summaries, orders, strict=False)]
        return torch.stack(summaries).sum(0)
