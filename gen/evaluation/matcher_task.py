"""Training a matcher, as a task for the shared loop."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from corpora.batching.batches import shuffled_batches
from corpora.batching.sequences import Indices
from corpora.records import Pair
from gen.evaluation.matcher import Matcher, MatcherNetwork
from runtime.device import device_of
from runtime.embeddings.cooccurrence import cooccurrence_vectors
from runtime.settings import ModelSettings, TrainingSettings
from runtime.tokens import learn_tokens
from runtime.training.loop import Task, Validation


class MatcherTask(Task):
    """Each reply must find its post among those of its batch."""

    model: Matcher

    def __init__(self, settings: ModelSettings, train: Sequence[Pair], dev: Sequence[Pair]) -> None:
        texts = list(dict.fromkeys(text for pair in train for text in (pair.post, pair.reply)))
        tokenizer, vocabulary = learn_tokens(settings, texts)
        self.model = Matcher(settings, [], tokenizer, {"text": vocabulary})
        vectors = cooccurrence_vectors(
            self.model.encode(texts), tokens=len(vocabulary), size=settings.embedding_size
        )
        self.model.network.embedding.weight.data = 2 * torch.from_numpy(vectors)
        self._posts = self.model.encode(pair.post for pair in train)
        self._replies = self.model.encode(pair.reply for pair in train)
        self._dev = dev

    def arrays(self) -> list[NDArray[Any]]:
        return [self._posts.ids, self._replies.ids]

    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        rows = np.arange(len(self._posts))
        return shuffled_batches(rows, self._posts.lengths, settings.batch_size, rng)

    def loss(self, network: MatcherNetwork, rows: Indices) -> Tensor:
        device = device_of(network)
        scores = network(self._replies.padded(rows).to(device), self._posts.padded(rows).to(device))
        return cross_entropy(scores, torch.arange(len(rows), device=device))

    def validate(self) -> Validation:
        relevance = float(self.model.relevance(self._dev).mean())
        return Validation(-relevance, {"relevance": relevance})
