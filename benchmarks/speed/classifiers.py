"""Utterances trained on in a second: each architecture on MELD, and AGHMN as its authors train it.

python -m benchmarks.speed.classifiers
"""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from benchmarks.speed.timing import seconds
from classify.classifier import Classifier
from classify.models.aghmn import Memory
from classify.models.dialogue import DialogueNetwork
from classify.settings import ARCHITECTURES, ClassifierSettings
from classify.training import ClassifierTask, LabelledDialogues
from corpora.catalogue.loading import load_utterances
from corpora.records import Dialogue, dialogues_of
from emoreply.reports.tables import print_table
from runtime.settings import TrainingSettings
from runtime.training.trainer import Trainer


class WindowByWindow(Memory):
    """The same memory, in a loop over a dialogue's turns."""

    def forward(self, utterances: Tensor, turns: Tensor) -> Tensor:
        past, features = utterances[:0], []
        for utterance in utterances.split(1):
            feature, past = self.step(utterance, past)
            features.append(feature)
        return torch.cat(features)


def rate(
    settings: ClassifierSettings, batch: int, dialogues: list[Dialogue], *, loop: bool = False
) -> str:
    model = Classifier.untrained(settings, dialogues)
    if loop and isinstance(model.network, DialogueNetwork):
        model.network.context = WindowByWindow(
            settings.context, settings.hidden_size, settings.window
        )
    data = LabelledDialogues(model, dialogues)
    task = ClassifierTask(model, data, data, 0)
    training = TrainingSettings(batch_size=batch, precision="float32")
    trainer = Trainer(model.network, training, corpus="")
    batches = task.batches(training, np.random.default_rng(0))
    spent = sum(seconds(partial(trainer.step, partial(task.loss, rows=rows))) for rows in batches)
    return f"{sum(map(len, dialogues)) / spent:,.0f}"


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
