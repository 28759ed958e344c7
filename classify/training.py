"""Training a classifier, as a task for the shared loop."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from classify.classifier import Classifier
from classify.metrics import Agreement, agreement
from classify.network import DialogueNetwork
from corpora.batches import Indices, shuffled_batches
from corpora.records import Dialogue
from runtime.device import device_of
from runtime.loop import Review
from runtime.settings import TrainingSettings

_UNLABELLED = -1
_AGREEMENT = 0.7


class LabelledDialogues:
    def __init__(self, model: Classifier, dialogues: Sequence[Dialogue]) -> None:
        self._model = model
        self.encoded = model.encode([turn.text for turn in turns] for turns in dialogues)
        self.emotions = [turn.emotion for turns in dialogues for turn in turns]

    def score(self) -> Agreement:
        predicted = self._model.probabilities(self.encoded).argmax(1).tolist()
        return agreement(self.emotions, [self._model.emotions[index] for index in predicted])


class ClassifierTask:
    def __init__(
        self,
        model: Classifier,
        train: Sequence[Dialogue],
        dev: Sequence[Dialogue],
        *,
        balance: float,
    ) -> None:
        self.model = model
        self._train = LabelledDialogues(model, train)
        self._dev = LabelledDialogues(model, dev)
        ids = {name: index for index, name in enumerate(model.emotions)}
        self._labels = np.array([ids.get(name or "", _UNLABELLED) for name in self._train.emotions])
        counts = np.bincount(self._labels[self._labels != _UNLABELLED], minlength=len(ids))
        self._class_weights = torch.tensor((counts.min() / counts) ** balance, dtype=torch.float32)

    def arrays(self) -> list[NDArray[Any]]:
        train = self._train.encoded
        return [train.utterances.ids, train.sizes, self._labels, self._dev.encoded.utterances.ids]

    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        train = self._train.encoded
        size = max(round(settings.batch_size / train.sizes.mean()), 1)
        return shuffled_batches(np.arange(len(train.sizes)), train.widths, size, rng)

    def loss(self, network: DialogueNetwork, rows: Indices) -> Tensor:
        """Weighted cross-entropy, and the same again with the vectors moved to raise it most.

        The second pass (Miyato et al., 2017) is not in AGHMN's paper. Nor is the pull between the
        two passes' verdicts. Without them, a few passes learn the training texts by heart.
        """
        device, embedding = device_of(network), network.embedding
        utterances, tokens, turns = self._train.encoded.batch(rows, device)
        error = partial(
            cross_entropy,
            target=torch.from_numpy(self._labels[utterances]).to(device),
            weight=self._class_weights.to(device),
            ignore_index=_UNLABELLED,
        )
        if not self.model.settings.adversarial:
            return error(network(tokens, turns))

        probe = embedding.weight.new_zeros(*tokens.shape, embedding.embedding_dim).requires_grad_()
        plain = network(tokens, turns, probe).float().log_softmax(1)
        (slope,) = torch.autograd.grad(error(plain), probe, retain_graph=True)
        reach = self.model.settings.adversarial * embedding(tokens).detach().norm(dim=2).mean()
        nudge = reach * normalize(slope.flatten(1)).view_as(slope)
        moved = network(tokens, turns, nudge).float().log_softmax(1)
        disagreement = ((plain.exp() - moved.exp()) * (plain - moved)).sum(1).mean()
        return error(plain) + error(moved) + _AGREEMENT * disagreement

    def review(self) -> Review:
        figures = self._dev.score().figures
        return Review(-figures[self.model.settings.metric], dict(figures.items()))
