"""Probabilities that mean what they say: of the verdicts given at 0.7, seven in ten are right.

Both functions take `probabilities` [N, emotions] and the `labels` [N] that people gave.
"""

import math

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn.functional import cross_entropy

_LOG_RANGE = math.log(0.25), math.log(50)  # a dev split without an error would ask for 0
_BINS = 10


def best_temperature(probabilities: Tensor, labels: Tensor) -> float:
    """The divisor of the logits that makes the labels likeliest (Guo et al., 2017)."""
    logits = probabilities.double().clamp(min=1e-30).log()
    search = minimize_scalar(
        lambda log: cross_entropy(logits / math.exp(log), labels).item(), bounds=_LOG_RANGE
    )
    return math.exp(search.x)


def calibration_error(probabilities: Tensor, labels: Tensor) -> float:
    """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    confidence, verdicts = probabilities.max(1)
    bins = (confidence * _BINS).long().clamp(max=_BINS - 1)
    gaps = torch.bincount(bins, weights=confidence - (verdicts == labels).float())
    return gaps.abs().sum().item() / len(labels)
