"""The one training loop, for generators and classifiers alike."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from corpora.sequences import Indices
from runtime import team
from runtime.device import pick_device
from runtime.folder import StoredModel, save_weights
from runtime.monitor import Monitor
from runtime.settings import TrainingSettings
from runtime.signals import postponed
from runtime.trainer import CHECKPOINT, Trainer, finite

_LOG_EVERY = 20


@dataclass(frozen=True)
class Review:
    cost: float
    """The lowest chooses the checkpoint."""
    figures: dict[str, float]
    samples: list[str] = field(default_factory=list)


class Task(ABC):
    """What the loop needs to know about a model and its data."""

    model: StoredModel[Any, Any]

    @abstractmethod
    def arrays(self) -> list[NDArray[Any]]:
        """The encoded data, to be recognised on resuming."""

    @abstractmethod
    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        """One pass over the training data. Every pass has the same number of batches."""

    @abstractmethod
    def loss(self, network: Any, rows: Indices) -> Tensor:
        """A mean over the rows."""

    def weight(self, rows: Indices) -> float:
        """What that mean divides by, or any multiple of it."""
        return len(rows)

    @abstractmethod
    def review(self) -> Review:
        """Score `model` on the dev data."""


def fit(task: Task, settings: TrainingSettings, folder: Path) -> None:
    """Train, going on from the checkpoint in `folder` if there is one.

    At the end the folder, and the leader's `task.model`, hold the weights that did best on dev.
    """
    network = task.model.network.to(pick_device(settings.device))
    trainer = Trainer(network, settings, corpus=_digest(task.arrays()))
    if team.from_leader((folder / CHECKPOINT).exists):
        trainer.restore(folder)
    elif team.leads():
        task.model.save_description(folder)
        trainer.save(folder)  # the first weights may be another model's, which no seed brings back
    position = trainer.position

    per_pass = len(task.batches(settings, np.random.default_rng(0)))
    last_step = settings.max_steps or max(20 * per_pass, 2000)
    eval_every = settings.eval_every or min(max(per_pass, 100), 2000)
    batches = _batches(task, settings, *divmod(position.step, per_pass))

    with postponed() as signals, Monitor(folder, position.step, last_step) as monitor:
        losses = []
        while position.step < last_step and position.stale_reviews < settings.patience:
            if team.total(len(signals)):
                _save(trainer, folder)
                monitor.interrupted(position.step)
                raise KeyboardInterrupt
            losses.append(trainer.step(partial(_share_of_loss, task, next(batches))))
            if position.step % _LOG_EVERY == 0 or position.step == last_step:
                loss = team.total(torch.stack(losses).mean().item()) / team.size()
                monitor.trained(position.step, finite(loss))
                losses.clear()
            if position.step % eval_every == 0:
                trainer.record(_review(task, monitor, position.step))
                _save(trainer, folder)

        # Weights from between two reviews may be published. They are not recorded as the best,
        # or stopping here would change what a resumed run goes on to do.
        between = position.step % eval_every != 0
        latest = between and _review(task, monitor, position.step) < position.best_cost
        _save(trainer, folder, latest=latest)
        if not latest:
            network.load_state_dict(trainer.best.state_dict())
        monitor.finished(position.step, position.step if latest else position.best_step)


def _batches(task: Task, settings: TrainingSettings, passes: int, steps: int) -> Iterator[Indices]:
    """The endless series of batches that follows so many whole passes and further steps."""
    rngs = (np.random.default_rng([settings.seed, number]) for number in count(passes))
    return islice((rows for rng in rngs for rows in task.batches(settings, rng)), steps, None)


def _share_of_loss(task: Task, batch: Indices, network: Any) -> Tensor:
    """This process's part of the batch, weighted so that the team's mean is the batch's loss."""
    if team.size() == 1:
        return task.loss(network, batch)
    rows = batch[team.rank() :: team.size()]
    share = task.weight(rows) / task.weight(batch) if len(rows) else 0
    return task.loss(network, rows if len(rows) else batch[:1]) * share * team.size()


def _review(task: Task, monitor: Monitor, step: int) -> float:
    with torch.no_grad():
        review = team.from_leader(task.review)
    monitor.reviewed(step, review.figures, review.samples)
    return finite(review.cost)


def _save(trainer: Trainer, folder: Path, *, latest: bool = False) -> None:
    """The checkpoint, and as the model the best weights, or the `latest` if none is scored yet."""
    if team.leads():
        trainer.save(folder)
        kept = trainer.average if latest or not trainer.position.best_step else trainer.best
        save_weights(kept.state_dict(), folder)


def _digest(arrays: list[NDArray[Any]]) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
