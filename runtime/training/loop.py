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

from corpora.batching.sequences import Indices
from runtime.device import pick_device
from runtime.folder import StoredModel, save_weights
from runtime.settings import TrainingSettings
from runtime.training import distributed
from runtime.training.monitor import Monitor
from runtime.training.signals import deferred_signals
from runtime.training.trainer import CHECKPOINT, Trainer, finite

_LOG_EVERY = 20


@dataclass(frozen=True)
class Validation:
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
        """One epoch of the training data. Every epoch has the same number of batches."""

    @abstractmethod
    def loss(self, network: Any, rows: Indices) -> Tensor:
        """A mean over the rows."""

    def weight(self, rows: Indices) -> float:
        """What that mean divides by, or any multiple of it."""
        return len(rows)

    @abstractmethod
    def validate(self) -> Validation:
        """Score `model` on the dev data."""


def fit(task: Task, settings: TrainingSettings, folder: Path) -> None:
    """Train, going on from the checkpoint in `folder` if there is one.

    At the end the folder, and the main process's `task.model`, hold the best weights on dev.
    """
    network = task.model.network.to(pick_device(settings.device))
    trainer = Trainer(network, settings, corpus=_digest(task.arrays()))
    if distributed.from_main((folder / CHECKPOINT).exists):
        trainer.restore(folder)
    elif distributed.is_main():
        task.model.save_description(folder)
        trainer.save(folder)  # the first weights may be another model's, which no seed brings back
    progress = trainer.progress

    per_epoch = len(task.batches(settings, np.random.default_rng(0)))
    last_step = settings.max_steps or max(20 * per_epoch, 2000)
    eval_every = settings.eval_every or min(max(per_epoch, 100), 2000)
    batches = _batches(task, settings, *divmod(progress.step, per_epoch))

    with deferred_signals() as signals, Monitor(folder, progress.step, last_step) as monitor:
        losses = []
        while progress.step < last_step and progress.stale_reviews < settings.patience:
            if distributed.all_sum(len(signals)):
                _save(trainer, folder)
                monitor.interrupted(progress.step)
                raise KeyboardInterrupt
            losses.append(trainer.step(partial(_local_loss, task, next(batches))))
            if progress.step % _LOG_EVERY == 0 or progress.step == last_step:
                total = distributed.all_sum(torch.stack(losses).mean().item())
                monitor.trained(progress.step, finite(total / distributed.world_size()))
                losses.clear()
            if progress.step % eval_every == 0:
                trainer.record(_validate(task, monitor, progress.step))
                _save(trainer, folder)

        # Weights from between two validations may be published. They are not recorded as the best,
        # or stopping here would change what a resumed run goes on to do.
        between = progress.step % eval_every != 0
        latest = between and _validate(task, monitor, progress.step) < progress.best_cost
        _save(trainer, folder, latest=latest)
        if not latest:
            network.load_state_dict(trainer.best.state_dict())
        monitor.finished(progress.step, progress.step if latest else progress.best_step)


def _batches(task: Task, settings: TrainingSettings, epochs: int, steps: int) -> Iterator[Indices]:
    """The endless series of batches that follows so many whole epochs and further steps."""
    rngs = (np.random.default_rng([settings.seed, number]) for number in count(epochs))
    return islice((rows for rng in rngs for rows in task.batches(settings, rng)), steps, None)


def _local_loss(task: Task, batch: Indices, network: Any) -> Tensor:
    """This process's shard, weighted so that the mean over processes is the batch's loss."""
    processes = distributed.world_size()
    if processes == 1:
        return task.loss(network, batch)
    rows = batch[distributed.rank() :: processes]
    if not len(rows):  # it must still take part in the backward pass
        return 0 * task.loss(network, batch[:1])
    share = task.weight(rows) / task.weight(batch)
    return task.loss(network, rows) * share * processes


def _validate(task: Task, monitor: Monitor, step: int) -> float:
    with torch.no_grad():
        result = distributed.from_main(task.validate)
    monitor.validated(step, result.figures, result.samples)
    return finite(result.cost)


def _save(trainer: Trainer, folder: Path, *, latest: bool = False) -> None:
    """The checkpoint, and as the model the best weights, or the `latest` if none is scored yet."""
    if distributed.is_main():
        trainer.save(folder)
        kept = trainer.average if latest or not trainer.progress.best_step else trainer.best
        save_weights(kept.state_dict(), folder)


def _digest(arrays: list[NDArray[Any]]) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
