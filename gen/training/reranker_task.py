"""Training a generator's reranker, as a task for the shared loop."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from corpora.batching.batches import balanced_rows, shuffled_batches, sorted_batches
from corpora.batching.sequences import Indices
from corpora.records import Pair
from gen.decoding.reranker import Reranker, RerankerNetwork
from gen.generator import Generator
from gen.training.generator_task import EncodedPairs, validation_precision
from runtime.device import device_of
from runtime.settings import TrainingSettings
from runtime.training.loop import Task, Validation

_DEV_BATCH = 256
_MOVED_SHARE = 0.2  # of the good replies


class RatedPair(NamedTuple):
    pair: Pair
    """Normalised."""
    quality: float
    """From 0, if the reply does not fit, to 1."""


def moved_replies(ratings: Sequence[RatedPair]) -> list[RatedPair]:
    """Some good replies, each under another post, as bad ones.

    Without them a reranker learns that a safe phrase, which raters seldom refuse, suits any post.
    """
    rng, rated = Random(0), {pair for pair, _ in ratings}
    posts = list(dict.fromkeys(pair.post for pair, _ in ratings))
    good = [pair for pair, quality in ratings if quality > 0.5]
    chosen = rng.sample(good, round(_MOVED_SHARE * len(good)))
    moved = (replace(pair, post=rng.choice(posts)) for pair in chosen)
    return [RatedPair(pair, 0) for pair in moved if pair not in rated]


class EncodedRatings:
    def __init__(self, generator: Generator, ratings: Sequence[RatedPair]) -> None:
        self.pairs = EncodedPairs(generator, [pair for pair, _ in ratings])
        self.qualities = torch.tensor([quality for _, quality in ratings], dtype=torch.float32)

    def odds(self, network: RerankerNetwork, rows: Indices) -> Tensor:
        device = device_of(network)
        batch = self.pairs.requests.batch(rows, device)
        replies = self.pairs.replies.padded(rows).to(device)
        return network(batch, replies, torch.arange(len(rows), device=device)).cpu()


class RerankerTask(Task):
    model: Reranker

    def __init__(
        self, generator: Generator, train: Sequence[RatedPair], dev: Sequence[RatedPair]
    ) -> None:
        parts = generator.emotions, generator.tokenizer, generator.vocabularies
        self.model = Reranker(generator.settings, *parts)
        self.model.network.reader.load_state_dict(generator.network.state_dict())
        self._train, self._dev = EncodedRatings(generator, train), EncodedRatings(generator, dev)

    def arrays(self) -> list[NDArray[Any]]:
        return [self._train.pairs.replies.ids, self._train.qualities.numpy()]

    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        pairs = self._train.pairs
        rows = balanced_rows(pairs.requests.emotions, settings.balance, rng)
        return shuffled_batches(rows, pairs.lengths, settings.batch_size, rng, groups=pairs.groups)

    def loss(self, network: RerankerNetwork, rows: Indices) -> Tensor:
        odds = self._train.odds(network, rows)
        return binary_cross_entropy_with_logits(odds, self._train.qualities[rows])

    def validate(self) -> Validation:
        batches = sorted_batches(self._dev.pairs.lengths, _DEV_BATCH)
        with validation_precision(network := self.model.network, self.model.settings):
            odds = torch.cat([self._dev.odds(network, rows) for rows in batches])
        qualities = self._dev.qualities[np.concatenate(batches)]
        loss = binary_cross_entropy_with_logits(odds, qualities).item()
        accuracy = ((odds > 0) == (qualities > 0.5)).float().mean().item()
        return Validation(loss, {"loss": loss, "accuracy": accuracy})
