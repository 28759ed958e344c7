"""Training a generator's reranker, as a task for the shared loop."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from corpora.batching.batches import shuffled_batches, sorted_batches
from corpora.batching.sequences import Indices
from corpora.records import Pair
from gen.decoding.reranker import Reranker, RerankerNetwork
from gen.generator import Generator
from gen.training.generator_task import EncodedPairs
from runtime.device import device_of
from runtime.settings import TrainingSettings
from runtime.training.loop import Task, Validation

Rating = tuple[Pair, bool]
"""A normalised pair, and whether its reply was accepted."""

_DEV_BATCH = 256


class EncodedRatings:
    def __init__(self, generator: Generator, ratings: Sequence[Rating]) -> None:
        self.pairs = EncodedPairs(generator, [pair for pair, _ in ratings])
        self.accepted = torch.tensor([accepted for _, accepted in ratings], dtype=torch.float32)

    def odds(self, network: RerankerNetwork, rows: Indices) -> Tensor:
        device = device_of(network)
        batch = self.pairs.requests.batch(rows, device)
        replies = self.pairs.replies.padded(rows).to(device)
        return network(batch, replies, torch.arange(len(rows), device=device)).cpu()


class RerankerTask(Task):
    model: Reranker

    def __init__(
        self, generator: Generator, train: Sequence[Rating], dev: Sequence[Rating]
    ) -> None:
        parts = generator.emotions, generator.tokenizer, generator.vocabularies
        self.model = Reranker(generator.settings, *parts)
        self.model.network.reader.load_state_dict(generator.network.state_dict())
        self._train, self._dev = EncodedRatings(generator, train), EncodedRatings(generator, dev)

    def arrays(self) -> list[NDArray[Any]]:
        return [self._train.pairs.replies.ids, self._train.accepted.numpy()]

    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        lengths = self._train.pairs.lengths
        return shuffled_batches(np.arange(len(lengths)), lengths, settings.batch_size, rng)

    def loss(self, network: RerankerNetwork, rows: Indices) -> Tensor:
        odds = self._train.odds(network, rows)
        return binary_cross_entropy_with_logits(odds, self._train.accepted[rows])

    def validate(self) -> Validation:
        batches = sorted_batches(self._dev.pairs.lengths, _DEV_BATCH)
        odds = torch.cat([self._dev.odds(self.model.network, rows) for rows in batches])
        accepted = self._dev.accepted[np.concatenate(batches)]
        loss = binary_cross_entropy_with_logits(odds, accepted).item()
        accuracy = ((odds > 0) == accepted).float().mean().item()
        return Validation(loss, {"loss": loss, "accuracy": accuracy})
