"""Frozen pretrained layers, with low-rank adapters (LoRA; Hu et al., 2022).

The frozen weights are buffers outside `state_dict`, so a model's folder holds only what it learned.
"""

from torch import Tensor, nn

from runtime.nn.linear import linear

_ALPHA = 32  # the adapter is scaled by this over its rank, so one learning rate suits any rank


class FrozenEmbedding(nn.Module):
    weight: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        return self.weight[ids]


class LoRALinear(nn.Module):
    """A rank of 0 leaves the layer as it is."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.rank = rank
        self.register_buffer("weight", weight, persistent=False)
        self.register_buffer("bias", bias, persistent=False)
        if rank:
            self.down = nn.Linear(weight.shape[1], rank, bias=False)
            self.up = nn.Linear(rank, len(weight), bias=False)
            nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        """[N, inputs] to [N, outputs]"""
        outputs = linear(inputs, self.weight, self.bias)
        if not self.rank:
            return outputs
        return outputs.addmm(self.down(inputs), self.up.weight.T, alpha=_ALPHA / self.rank)
