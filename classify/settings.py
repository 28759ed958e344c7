"""The settings of a classifier, and the papers' systems as named combinations of them."""

from dataclasses import dataclass, replace
from typing import Literal

from runtime.settings import ModelSettings, TrainingSettings, check_range

Architecture = Literal["aghmn", "can-gru"]
Metric = Literal["macro-f1", "weighted-f1", "accuracy", "mean-recall"]
ContextName = Literal[
    "none",
    "unif-soft", "unif-agru", "unif-biagru", "bif-soft", "bif-agru", "bif-biagru",
    "gru", "grua", "bigru", "bigrua",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(ModelSettings):
    encoder: str = "bigru"
    """What reads an utterance: `bigru` (AGHMN's), `can` (convolutional self-attention), `cnn`, or
    a pretrained model's name or folder, such as google-bert/bert-base-chinese."""
    tuned_layers: int = 8
    """How many of a pretrained encoder's top layers learn."""
    context: ContextName = "unif-agru"
    """What reads the dialogue: AGHMN's memory, as fusion-summary, or one of CAN-GRU's GRUs."""
    window: int = 10
    """How many earlier turns AGHMN's memory holds."""
    max_length: int = 140
    """A text is read up to this many tokens."""
    freeze_vectors: bool = False
    """Keep the token vectors as they start."""
    token_dropout: float = 0.1
    """The share of tokens that training reads as unknown."""
    adversarial: float = 0.3
    """How far training also moves a text's vectors, in lengths of one vector; 0 turns that off."""
    metric: Metric = "macro-f1"
    """The dev score that chooses the checkpoint."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(self, "window", "max_length", least=1)
        check_range(self, "token_dropout", least=0, below=1)
        check_range(self, "adversarial", "tuned_layers", least=0)

    @property
    def pretrained(self) -> bool:
        return self.encoder not in ("bigru", "can", "cnn")


ARCHITECTURES: dict[Architecture, tuple[ClassifierSettings, TrainingSettings]] = {
    "aghmn": (
        ClassifierSettings(min_count=2, embedding_size=128, hidden_size=128, dropout=0.4),
        TrainingSettings(learning_rate=3e-3, balance=0.4),
    ),
    "can-gru": (
        ClassifierSettings(
            encoder="can", context="grua", min_count=2, hidden_size=300, dropout=0.3, adversarial=0
        ),
        TrainingSettings(learning_rate=5e-4, balance=1),
    ),
}


def for_fine_tuning(
    model: ClassifierSettings, training: TrainingSettings
) -> tuple[ClassifierSettings, TrainingSettings]:
    """An architecture's settings, changed to suit a pretrained encoder."""
    return (
        replace(model, freeze_vectors=True, dropout=0.1, token_dropout=0, adversarial=0),
        replace(training, learning_rate=1e-3, batch_size=32, patience=1),
    )
