"""Training a classifier, as a task for the shared loop."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from classify.calibration import best_temperature
from classify.classifier import Classifier
from classify.metrics import Agreement, agreement
from classify.models.network import Network
from corpora.batching.batches import shuffled_batches
from corpora.batching.sequences import Indices
from corpora.records import Dialogue
from runtime.device import device_of
from runtime.folder import save_weights
from runtime.settings import TrainingSettings
from runtime.training import distributed
from runtime.training.loop import Task, Validation, fit

_KL_WEIGHT = 0.7


def train_classifier(
    model: Classifier,
    train: Sequence[Dialogue],
    dev: Sequence[Dialogue],
    settings: TrainingSettings,
    folder: Path,
) -> None:
    """Fit the model, and then calibrate its probabilities on `dev`, which changes no verdict."""
    if settings.precision == "auto" and max(map(len, train)) > 1 and not model.settings.pretrained:
        # Dialogues give batches of ever new shapes, and a CPU compiles bfloat16 kernels for each.
        settings = replace(settings, precision="float32")
    held_out = LabelledDialogues(model, dev)
    task = ClassifierTask(model, LabelledDialogues(model, train), held_out, settings.balance)
    fit(task, settings, folder)
    if not distributed.is_main():
        return
    temperature = best_temperature(*held_out.predictions())
    for weight in model.network.head.parameters():
        weight.data /= temperature
    save_weights(model.network.state_dict(), folder)


class LabelledDialogues:
    def __init__(self, model: Classifier, dialogues: Sequence[Dialogue]) -> None:
        self.model = model
        self.encoded = model.encode([turn.text for turn in turns] for turns in dialogues)
        utterances = [turn for turns in dialogues for turn in turns]
        self.emotions = [turn.emotion for turn in utterances]
        shares = (turn.probabilities or {turn.emotion or "": 1} for turn in utterances)
        # [utterances, emotions]: a teacher's probabilities, 1 for a label, or 0 for mere context.
        self.targets = torch.tensor(
            [[share.get(name, 0) for name in model.emotions] for share in shares],
            dtype=torch.float32,
        )

    def score(self) -> Agreement:
        predicted = self.model.probabilities(self.encoded).argmax(1).tolist()
        return agreement(self.emotions, [self.model.emotions[index] for index in predicted])

    def predictions(self) -> tuple[Tensor, Tensor]:
        """Probabilities and labels, for the utterances with a label that the model knows."""
        known = self.targets.any(1)
        return self.model.probabilities(self.encoded)[known], self.targets[known].argmax(1)


class ClassifierTask(Task):
    model: Classifier

    def __init__(
        self, model: Classifier, train: LabelledDialogues, dev: LabelledDialogues, balance: float
    ) -> None:
        self.model = model
        self._train = train.encoded
        self._dev = dev
        self._targets = train.targets
        self._class_weights = train.targets.sum(0) ** -balance

    def arrays(self) -> list[NDArray[Any]]:
        dev = self._dev.encoded.utterances.ids
        return [self._train.utterances.ids, self._train.sizes, self._targets.numpy(), dev]

    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        train = self._train
        size = max(round(settings.batch_size / train.sizes.mean()), 1)
        return shuffled_batches(np.arange(len(train.sizes)), train.widths, size, rng)

    def loss(self, network: Network, rows: Indices) -> Tensor:
        """Weighted cross-entropy, and the same again with the vectors perturbed to raise it most.

        That adversarial loss (Miyato et al., 2017) is not in AGHMN's paper. Nor is the symmetric KL
        between the two predictions. Without them, a few epochs learn the training texts by heart.
        """
        device, embedding = device_of(network), network.embedding
        utterances, tokens, turns = self._train.batch(rows, device)
        weighted = (self._targets[utterances] * self._class_weights).to(device)

        def read(perturbation: Tensor | float = 0.0) -> tuple[Tensor, Tensor]:
            """The log probabilities, and their loss."""
            features = network.read(tokens, turns, perturbation)
            scores = network.logits(features).float().log_softmax(1)
            costs = -scores
            if network.anchors:
                costs = costs + network.anchors(features, scores)
            return scores, (weighted * costs).sum() / weighted.sum()

        if not self.model.settings.adversarial:
            return read()[1]

        zero = embedding.weight.new_zeros(*tokens.shape, embedding.embedding_dim).requires_grad_()
        clean, clean_loss = read(zero)
        (gradient,) = torch.autograd.grad(clean_loss, zero, retain_graph=True)
        direction = normalize(gradient.flatten(1)).view_as(gradient)
        epsilon = self.model.settings.adversarial * embedding(tokens).detach().norm(dim=2).mean()
        perturbed, adversarial_loss = read(epsilon * direction)
        symmetric_kl = ((clean.exp() - perturbed.exp()) * (clean - perturbed)).sum(1).mean()
        return clean_loss + adversarial_loss + _KL_WEIGHT * symmetric_kl

    def weight(self, rows: Indices) -> float:
        utterances, *_ = self._train.batch(rows, torch.device("cpu"))
        return (self._targets[utterances] * self._class_weights).sum().item()

    def validate(self) -> Validation:
        figures = self._dev.score().figures
        return Validation(-figures[self.model.settings.metric], dict(figures.items()))
