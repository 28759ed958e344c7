"""From features to words: the full softmax, and the sampled one that training uses.

Shapes: N predictions, F features, V vocabulary, K samples.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, softplus

from corpora.vocabulary import PAD

_NEVER = -60.0  # a logit; minus infinity would give NaN when the only negative is the target


class Prediction(NamedTuple):
    """Logits that are not yet multiplied out, since training needs only a few of them."""

    features: Tensor  # [N, F]
    table: nn.Embedding  # [V, F]
    bias: Tensor  # [V]

    def logits(self) -> Tensor:
        return linear(self.features, self.table.weight, self.bias).float()


class Negatives(NamedTuple):
    ids: Tensor  # [K], all different
    log_expected: Tensor  # [V]: the log of each word's chance of being among them


def log_uniform_law(vocabulary_size: int, device: torch.device | None = None) -> Tensor:
    """[V]: about how common a word is, given its rank by frequency (Zipf). Not normalised."""
    return torch.arange(1, vocabulary_size + 1, device=device).reciprocal().log1p()


def draw_negatives(vocabulary_size: int, samples: int, device: torch.device) -> Negatives:
    """Words drawn from the log-uniform law, without repeats.

    This is priority sampling (Duffield, Lund and Thorup), which gives a fixed number of words and
    their expected counts at once. Those reach 1 when all are drawn, and the loss is then exact.
    """
    law = log_uniform_law(vocabulary_size, device)
    if samples >= vocabulary_size:
        return Negatives(torch.arange(vocabulary_size, device=device), torch.zeros_like(law))
    priorities, ids = (law / (1 - torch.rand_like(law))).topk(samples + 1)
    return Negatives(ids[:-1], (law / priorities[-1]).clamp(max=1).log())


def full_loss(prediction: Prediction, targets: Tensor) -> Tensor:
    """The summed negative log likelihood of the `targets` [N] that are not padding."""
    return cross_entropy(prediction.logits(), targets, ignore_index=PAD, reduction="sum")


def sampled_loss(prediction: Prediction, targets: Tensor, negatives: Negatives) -> Tensor:
    """An estimate of `full_loss` from each target and the negatives that all targets share."""
    features, table, bias = prediction
    bias = bias - negatives.log_expected
    right = (features * table(targets)).sum(1) + bias[targets]
    wrong = linear(features, table(negatives.ids), bias[negatives.ids]).float()
    wrong.masked_fill_(negatives.ids == targets[:, None], _NEVER)
    losses = softplus(wrong.logsumexp(1) - right)  # minus the log of the target's share
    return (losses * (targets != PAD)).sum()
