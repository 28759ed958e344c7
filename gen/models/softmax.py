"""From features to words: the full softmax, and the sampled one that training uses.

Shapes: N predictions, F features, V vocabulary, K samples, S post tokens.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, nll_loss, softplus

from corpora.text.vocabulary import PAD
from runtime.nn.linear import linear
from runtime.nn.lora import FrozenEmbedding

MASKED = -60.0  # a logit; minus infinity would give NaN where nothing else is left to sum

_TINY = 1e-30


class Copies(NamedTuple):
    """Further logits, one for each position in the post. Its token gets their probability."""

    logits: Tensor  # [N, S]
    tokens: Tensor  # [N, S]


class Gate(NamedTuple):
    """Two softmaxes: the lexicon's words share a probability, and all others share the rest."""

    logits: Tensor  # [N]
    lexicon: Tensor  # [V], true for its words

    def divide(self, logits: Tensor) -> Tensor:
        inside = logits.masked_fill(~self.lexicon, MASKED).log_softmax(1)
        outside = logits.masked_fill(self.lexicon, MASKED).log_softmax(1)
        gate = self.logits[:, None]
        return torch.where(self.lexicon, inside + logsigmoid(gate), outside + logsigmoid(-gate))

    def loss(self, targets: Tensor) -> Tensor:
        """The summed binary cross-entropy of the choice alone."""
        losses = softplus(torch.where(self.lexicon[targets], -self.logits, self.logits))
        return (losses * (targets != PAD)).sum()


class Prediction(NamedTuple):
    """Logits that are not yet multiplied out, since training needs only a few of them."""

    features: Tensor  # [N, F]
    embedding: nn.Embedding | FrozenEmbedding  # [V, F]
    bias: Tensor  # [V]
    copies: Copies | None = None
    gate: Gate | None = None

    def log_probabilities(self) -> Tensor:
        logits = linear(self.features, self.embedding.weight, self.bias).float()
        if self.gate:
            return self.gate.divide(logits)
        if not self.copies:
            return logits.log_softmax(1)
        shares = torch.cat([logits, self.copies.logits], dim=1).softmax(1)
        written, copied = shares.tensor_split([logits.shape[1]], dim=1)
        return written.scatter_add(1, self.copies.tokens, copied).add_(_TINY).log_()


class TeacherForced(NamedTuple):
    predictions: list[tuple[Prediction, Tensor]]
    """Beside their targets: Babbling has one for the replies' first words, and one for the rest."""
    penalty: Tensor
    """The summed losses that training adds to the words' own, and that perplexity leaves out."""


class Negatives(NamedTuple):
    ids: Tensor  # [K], all different
    log_expected: Tensor  # [V]: the log of each word's chance of being among them


def log_uniform(vocabulary_size: int, device: torch.device | None = None) -> Tensor:
    """[V]: about how common a word is, given its rank by frequency (Zipf). Not normalised."""
    return torch.arange(1, vocabulary_size + 1, device=device).reciprocal().log1p()


def draw_negatives(vocabulary_size: int, samples: int, device: torch.device) -> Negatives:
    """Words drawn from the log-uniform law, without repeats.

    This is priority sampling (Duffield, Lund and Thorup), which gives a fixed number of words and
    their expected counts at once. Those reach 1 when all are drawn, and the loss is then exact.
    """
    law = log_uniform(vocabulary_size, device)
    if samples >= vocabulary_size:
        return Negatives(torch.arange(vocabulary_size, device=device), torch.zeros_like(law))
    priorities, ids = (law / (1 - torch.rand_like(law))).topk(samples + 1)
    return Negatives(ids[:-1], (law / priorities[-1]).clamp(max=1).log())


def full_loss(prediction: Prediction, targets: Tensor) -> Tensor:
    """The summed negative log likelihood of the `targets` [N] that are not padding."""
    return nll_loss(prediction.log_probabilities(), targets, ignore_index=PAD, reduction="sum")


def sampled_loss(prediction: Prediction, targets: Tensor, negatives: Negatives) -> Tensor:
    """An estimate of `full_loss` from each target and the negatives that all targets share."""
    features, embedding, bias, copies, _ = prediction
    bias = bias - negatives.log_expected
    right = (features * embedding(targets)).sum(1) + bias[targets]
    wrong = linear(features, embedding(negatives.ids), bias[negatives.ids]).float()
    wrong = wrong.masked_fill_(negatives.ids == targets[:, None], MASKED).logsumexp(1)
    if copies:
        # The copies are all there, unsampled, so the target must stand beside them uncorrected.
        right, hits = right + negatives.log_expected[targets], copies.tokens == targets[:, None]
        right = right.logaddexp(copies.logits.masked_fill(~hits, MASKED).logsumexp(1))
        wrong = wrong.logaddexp(copies.logits.masked_fill(hits, MASKED).logsumexp(1))
    losses = softplus(wrong - right)  # minus the log of the target's share
    return (losses * (targets != PAD)).sum()
