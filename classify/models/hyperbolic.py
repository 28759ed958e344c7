"""Metric learning in the Poincaré ball: each text is drawn to the anchor of its emotion's family.

Shapes: N utterances, C emotions, A anchors, H hidden width.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from classify.settings import MetricLearning

_MAX_NORM = 2.0  # of a vector before it enters the ball; unclipped, every point lands on the rim
_EPSILON = 1e-6


def exponential_map(vectors: Tensor) -> Tensor:
    """Into the ball from its origin, for vectors clipped to a length of `_MAX_NORM`."""
    length = vectors.norm(dim=-1, keepdim=True).clamp(min=_EPSILON)
    return vectors * length.clamp(max=_MAX_NORM).tanh() / length


def poincare_distance(one: Tensor, other: Tensor) -> Tensor:
    """The usual arcosh(1 + 2x²), written as 2 arsinh(x), whose gradient is finite at 0."""
    room = [(1 - point.square().sum(-1)).clamp(min=_EPSILON) for point in (one, other)]
    return 2 * ((one - other).norm(dim=-1) * (room[0] * room[1]).rsqrt()).asinh()


class Anchors(nn.Module):
    """The N-pair loss against learned anchors. Only training calls it."""

    parents: Tensor
    """[C]: each emotion's anchor."""

    def __init__(self, variant: MetricLearning, emotions: int, size: int) -> None:
        super().__init__()
        self.variant = variant
        self.points = nn.Parameter(torch.randn(emotions, size) * 0.01)
        self.register_buffer("parents", torch.arange(emotions))

    def group(self, families: Sequence[str]) -> None:
        """Give the emotions of a family one anchor, except in the variant that has one for each."""
        if self.variant != "ml-f":
            names = sorted(set(families))
            self.parents.copy_(torch.tensor([names.index(family) for family in families]))

    def forward(self, features: Tensor, scores: Tensor) -> Tensor:
        """From [N, H] and the head's [N, C], each text's loss should its label be each emotion."""
        features, anchors = features.float()[:, None], self.points[: int(self.parents.max()) + 1]
        if self.variant == "ml-e":
            distances = (features - anchors).norm(dim=-1)
        else:
            distances = poincare_distance(
                exponential_map(features), exponential_map(anchors)
            )  # [N, A]
        log_probabilities = (-distances).log_softmax(1)
        costs = -log_probabilities[:, self.parents]
        if self.variant == "ml-t":
            return costs.gather(1, scores.argmax(1, keepdim=True)).expand_as(costs)
        return costs
