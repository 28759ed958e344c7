"""Utterances trained on in a second: each architecture on MELD, and AGHMN as its authors train it.

python -m benchmarks.speed.classifiers
"""

import time
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from classify.classifier import Classifier
from classify.memory import Memory
from classify.network import DialogueNetwork
from classify.settings import ARCHITECTURES, ClassifierSettings
from classify.training import ClassifierTask, LabelledDialogues
from corpora.catalogue import load_utterances
from corpora.records import Dialogue, dialogues_of
from emoreply.tables import print_table
from runtime.settings import TrainingSettings
from runtime.trainer import Trainer


class WindowByWindow(Memory):
    """The same memory, in a loop over a dialogue's turns."""

    def forward(self, utterances: Tensor, turns: Tensor) -> Tensor:
        past, readings = utterances[:0], []
        for utterance in utterances.split(1):
            reading, past = self.step(utterance, past)
            readings.append(reading)
        return torch.cat(readings)


def rate(
    settings: ClassifierSettings, batch: int, dialogues: list[Dialogue], *, loop: bool = False
) -> str:
    model = Classifier.untrained(settings, dialogues)
    if loop and isinstance(model.network, DialogueNetwork):
        model.network.context = WindowByWindow(
            settings.context, settings.hidden_size, settings.window
        )
    data = LabelledDialogues(model, dialogues)
    task, training = (
        ClassifierTask(model, data, data, 0),
        TrainingSettings(batch_size=batch, precision="float32"),
    )
    trainer, start = Trainer(model.network, training, corpus=""), time.perf_counter()
    for rows in task.batches(training, np.random.default_rng(0)):
        trainer.step(partial(task.loss, rows=rows))
    return f"{sum(map(len, dialogues)) / (time.perf_counter() - start):,.0f}"


def main() -> None:
    dialogues = list(dialogues_of(load_utterances("meld")))[:300]
    rows = [
        [f"--arch {name}", rate(model, training.batch_size, dialogues)]
        for name, (model, training) in ARCHITECTURES.items()
    ]
    paper = replace(
        ARCHITECTURES["aghmn"][0],
        hidden_size=100,
        adversarial=0,
        context="bif-agru",
        freeze_vectors=True,
    )
    rows.append(
        [
            "the paper's AGHMN, a dialogue a step, looping",
            rate(paper, 1, dialogues[:100], loop=True),
        ]
    )
    rows += [[f"the same, in batches of {n}", rate(paper, n, dialogues)] for n in (64, 256)]
    print_table([["", "utterances a second"], *rows])


if __name__ == "__main__":
    main()
