"""AGHMN, the Attention Gated Hierarchical Memory Network (Jiao, Lyu and King, AAAI 2020): its
utterance encoder, and its memory of the dialogue.

The fusion GRU runs afresh over each turn's own window. One run over the dialogue would be
cheaper, but in the two-way variant it would show a turn its future.

Shapes: N utterances, K remembered turns, H hidden width.
"""

import torch
from torch import Tensor, nn

from classify.models.encoders import max_pool
from classify.models.network import Context
from runtime.nn.gru import GRU, BiGRU
from runtime.nn.linear import Linear
from runtime.settings import ModelSettings


class BiGRUEncoder(nn.Module):
    """A BiGRU, the maximum over tokens, and a tanh layer."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.reader = BiGRU(settings.embedding_size, settings.hidden_size)
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(2 * settings.hidden_size, settings.hidden_size)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        pooled = max_pool(self.reader(vectors, mask.sum(1)), mask)
        return self.output(self.dropout(pooled)).tanh()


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
        mask = slots < sizes
        earlier = queries[:, None] - sizes + slots  # oldest first
        windows = utterances[earlier.where(mask, 0)]
        recalled = self._recall(utterances[queries], windows, mask)
        return utterances.index_add(0, queries, recalled.to(utterances.dtype))

    def step(self, utterance: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        mask = past.new_ones(1, len(past), dtype=torch.bool)
        recalled = self._recall(utterance, past[None], mask) if len(past) else 0
        return utterance + recalled, torch.cat([past, utterance])[-self.window :]

    def _recall(self, queries: Tensor, windows: Tensor, mask: Tensor) -> Tensor:
        """What `queries` [N, H] take from their `windows` [N, K, H], under a `mask` [N, K]."""
        if isinstance(self.fusion, BiGRU):
            forward, backward = self.fusion(windows, mask.sum(1)).chunk(2, dim=2)
            memories = windows + (forward + backward)
        else:
            memories = windows + self.fusion.read(windows)
        scores = (memories * queries[:, None]).sum(2)
        weights = scores.masked_fill(~mask, -torch.inf).softmax(1)
        if not self.summaries:
            return (weights[..., None] * memories).sum(1)
        orders = [(memories, weights), (memories.flip(1), weights.flip(1))]
        summaries = [read(*order) for read, order in zip(self.summaries, orders, strict=False)]
        return torch.stack(summaries).sum(0)
