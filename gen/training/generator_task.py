"""Training a generator, as a task for the shared loop."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from corpora.batching.batches import (
    balanced_rows,
    shuffled_batches,
    sorted_batches,
)
from corpora.batching.sequences import Indices
from corpora.records import Pair
from corpora.text.vocabulary import UNK
from gen.generator import Generator
from gen.inputs import Request
from gen.models.network import Network
from gen.models.softmax import draw_negatives, full_loss, sampled_loss
from gen.settings import Decoding, GeneratorSettings
from gen.tokenised import TokenisedPairs
from runtime.device import autocast, device_of
from runtime.settings import TrainingSettings
from runtime.training.loop import Task, Validation

_MOST_DEV_PAIRS = 5000
_DEV_BATCH = 64
_SAMPLE_POSTS = 3


class EncodedPairs:
    def __init__(self, model: Generator, pairs: Sequence[Pair] | TokenisedPairs) -> None:
        if not isinstance(pairs, TokenisedPairs):
            pairs = TokenisedPairs.of(pairs, model.settings, model.tokenizer)
        vocabulary, length = model.vocabularies["reply"], model.settings.max_reply_length
        self.requests = model.encode(pairs.requests)
        # A reply that is cut loses its END too, or it would teach stopping in mid-sentence.
        self.replies = pairs.replies.encoded(vocabulary, length, always_end=False)
        self.unknown_words = set(pairs.replies.tokens) - set(vocabulary.tokens)
        posts = self.requests.posts.lengths
        self.groups: Indices | None = None
        if model.settings.pretrained:  # it reads a post once for all its replies in a batch
            self.lengths, self.groups = posts, pairs.requests.post_of
        else:  # sorting on this goes by the reply's length and then the post's, as that costs less
            self.lengths = self.replies.lengths * (posts.max() + 1) + posts

    def loss(self, network: Network, rows: Indices) -> Tensor:
        """Summed over the tokens of these pairs' replies. Outside training it is the exact one."""
        device, settings = device_of(network), network.settings
        batch = self.requests.batch(rows, device)
        if network.training and settings.blanking:
            no_emotion, no_post = torch.rand(2, len(rows), device=device) < settings.blanking
            batch = batch.without_emotions(no_emotion).without_posts(no_post)
        predictions, penalty = network(batch, self.replies.padded(rows).to(device))
        if network.training and settings.samples:
            negatives = draw_negatives(len(network.output_bias), settings.samples, device)
            losses = [sampled_loss(guess, targets, negatives) for guess, targets in predictions]
        else:
            losses = [full_loss(guess, targets) for guess, targets in predictions]
        total = torch.stack(losses).sum()
        return total + penalty if network.training else total


def validation_precision(network: nn.Module, settings: GeneratorSettings) -> torch.autocast:
    """A BERT in float32 would take as long to score as to train."""
    return autocast(device_of(network), "auto" if settings.pretrained else "float32")


class GeneratorTask(Task):
    model: Generator

    def __init__(
        self, model: Generator, train: Sequence[Pair] | TokenisedPairs, dev: Sequence[Pair]
    ) -> None:
        self.model = model
        self._train = EncodedPairs(model, train)
        self._dev = EncodedPairs(model, dev[:: math.ceil(len(dev) / _MOST_DEV_PAIRS)])
        self._mean_length = float(self._train.replies.lengths.mean())
        posts = list(dict.fromkeys(pair.post for pair in dev))[:_SAMPLE_POSTS]
        self._samples = [Request(post, emotion) for post in posts for emotion in model.emotions]

    def arrays(self) -> list[NDArray[Any]]:
        return [
            array
            for pairs in (self._train, self._dev)
            for array in (pairs.replies.ids, pairs.requests.posts.ids, *pairs.requests[2:])
        ]

    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        train = self._train
        rows = balanced_rows(train.requests.emotions, settings.balance, rng)
        return shuffled_batches(rows, train.lengths, settings.batch_size, rng, groups=train.groups)

    def loss(self, network: Network, rows: Indices) -> Tensor:
        # Batches differ in length. Dividing each by its own would overweight short replies.
        return self._train.loss(network, rows) / (len(rows) * self._mean_length)

    def validate(self) -> Validation:
        """Perplexity by the full softmax. UNK's probability is shared among the words behind it.

        Without that, a smaller vocabulary would look like a better model.
        """
        dev, network = self._dev, self.model.network
        batches = sorted_batches(dev.lengths, _DEV_BATCH)
        with validation_precision(network, self.model.settings):
            total = sum(dev.loss(network, rows).item() for rows in batches)
        tokens, unknown = len(dev.replies.ids), int((dev.replies.ids == UNK).sum())
        words_behind_unk = len(self._train.unknown_words | dev.unknown_words)
        loss = (total + unknown * math.log(max(words_behind_unk, 1))) / tokens
        replies = self.model.reply(self._samples, Decoding()) if math.isfinite(loss) else []
        return Validation(
            loss,
            {"perplexity": math.exp(min(loss, 700)), "UNK rate": unknown / tokens},
            [f"{r.post} [{r.emotion}] {t}" for r, t in zip(self._samples, replies, strict=False)],
        )
