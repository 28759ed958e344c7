"""The one training loop, for generators and classifiers alike."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from corpora.batches import Indices
from corpora.errors import InputError
from runtime.device import pick_device
from runtime.folder import StoredModel, save_weights
from runtime.monitor import Monitor
from runtime.settings import TrainingSettings
from runtime.trainer import CHECKPOINT, Trainer

_LOG_EVERY = 20


@dataclass(frozen=True)
class Review:
    cost: float
    """The lowest chooses the checkpoint."""
    figures: dict[str, float]
    samples: list[str] = field(default_factory=list)


class Task(Protocol):
    """What the loop needs to know about a model and its data."""

    @property
    def model(self) -> StoredModel[Any, Any]: ...

    def arrays(self) -> list[NDArray[Any]]:
        """The encoded data, to be recognised on resuming."""

    def batches(self, settings: TrainingSettings, rng: np.random.Generator) -> list[Indices]:
        """One pass over the training data. Every pass has the same number of batches."""

    def loss(self, network: Any, rows: Indices) -> Tensor: ...

    def review(self) -> Review:
        """Score `model` on the dev data."""


def fit(task: Task, settings: TrainingSettings, folder: Path) -> None:
    """Train, going on from the checkpoint in `folder` if there is one.

    At the end both the folder and `task.model` hold the weights that did best on the dev data.
    """
    network = task.model.network.to(pick_device(settings.device))
    trainer = Trainer(network, settings, corpus=_digest(task.arrays()))
    if (folder / CHECKPOINT).exists():
        trainer.restore(folder)
    else:
        task.model.save_description(folder)
        trainer.save(folder)  # the first weights may be another model's, which no seed brings back
    position = trainer.position

    per_pass = len(task.batches(settings, np.random.default_rng(0)))
    last_step = settings.max_steps or max(20 * per_pass, 2000)
    eval_every = settings.eval_every or min(max(per_pass, 100), 2000)
    batches = _batches(task, settings, *divmod(position.step, per_pass))

    with Monitor(folder, position.step, last_step) as monitor:
        losses = []
        while position.step < last_step and position.stale_reviews < settings.patience:
            losses.append(trainer.step(partial(task.loss, rows=next(batches))))
            if position.step % _LOG_EVERY == 0 or position.step == last_step:
                monitor.trained(position.step, _finite(torch.stack(losses).mean().item()))
                losses.clear()
            if position.step % eval_every == 0:
                trainer.record(_review(task, monitor, position.step))
                trainer.save(folder)
                save_weights(trainer.best.state_dict(), folder)

        # Weights from between two reviews may be published. They are not recorded as the best,
        # or stopping here would change what a resumed run goes on to do.
        between = position.step % eval_every != 0
        kept_step = position.best_step
        if between and _review(task, monitor, position.step) < position.best_cost:
            kept_step = position.step
        trainer.save(folder)
        if kept_step != position.step:
            network.load_state_dict(trainer.best.state_dict())
        save_weights(network.state_dict(), folder)
        monitor.finished(position.step, kept_step)


def _batches(task: Task, settings: TrainingSettings, passes: int, steps: int) -> Iterator[Indices]:
    """The endless series of batches that follows so many whole passes and further steps."""
    rngs = (np.random.default_rng([settings.seed, number]) for number in count(passes))
    return islice((rows for rng in rngs for rows in task.batches(settings, rng)), steps, None)


def _review(task: Task, monitor: Monitor, step: int) -> float:
    with torch.no_grad():
        review = task.review()
    monitor.reviewed(step, review.figures, review.samples)
    return _finite(review.cost)


def _finite(loss: float) -> float:
    if not math.isfinite(loss):
        raise InputError(
            f"the loss became {loss}; earlier checkpoints stand; try a lower --learning-rate"
        )
    return loss


def _digest(arrays: list[NDArray[Any]]) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
