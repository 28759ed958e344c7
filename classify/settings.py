"""The settings of a classifier, and the papers' systems as named combinations of them."""

from dataclasses import dataclass, replace
from typing import Literal

from corpora.errors import InputError
from runtime.settings import ModelSettings, TrainingSettings, check_range

Architecture = Literal["aghmn", "can-gru", "ket", "hyperbolic"]
Metric = Literal["macro-f1", "weighted-f1", "micro-f1", "accuracy", "mean-precision", "mean-recall"]
MetricLearning = Literal["none", "ml", "ml-t", "ml-e", "ml-f"]
ContextName = Literal[
    "none",
    "unif-soft", "unif-agru", "unif-biagru", "bif-soft", "bif-agru", "bif-biagru",
    "gru", "grua", "bigru", "bigrua",
    "ket",
]  # fmt: skip

KET_HEADS = 4


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(ModelSettings):
    encoder: str = "bigru"
    """What reads an utterance: `bigru` (AGHMN's), `can` (convolutional self-attention), `cnn`,
    `ket`, or a pretrained model's name or folder, such as google-bert/bert-base-chinese."""
    tuned_layers: int = 8
    """How many of a pretrained encoder's top layers learn."""
    context: ContextName = "unif-agru"
    """What reads the dialogue: AGHMN's memory (fusion-summary), a GRU of CAN-GRU's, or KET."""
    window: int = 10
    """How many earlier turns AGHMN's memory holds, or KET reads."""
    max_length: int = 140
    """A text is read up to this many tokens."""
    verbatim: bool = False
    """Read a text without Chinese with its capitals and spaces, as a pretrained encoder expects."""
    freeze_vectors: bool = False
    """Freeze the token embedding."""
    token_dropout: float = 0.1
    """The share of tokens that training reads as unknown."""
    adversarial: float = 0.3
    """The size of the adversarial perturbation, in lengths of a token's vector; 0 turns it off."""
    metric_learning: MetricLearning = "none"
    """Also draw each text to an anchor. `ml`: its emotion's family, in the Poincaré ball; `ml-t`:
    the predicted emotion's family; `ml-e`: in Euclidean space; `ml-f`: the emotion itself."""
    metric: Metric = "macro-f1"
    """The dev score that chooses the checkpoint. `micro-f1` leaves out `other`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(self, "window", "max_length", least=1)
        check_range(self, "token_dropout", least=0, below=1)
        check_range(self, "adversarial", "tuned_layers", least=0)
        if self.context != "none" and (self.context == "ket") != (self.encoder == "ket"):
            raise InputError("KET's encoder and context go only with each other; use --arch ket")
        if self.encoder == "ket":
            check_range(self, "window", least=1, below=21)  # attention costs their product squared
            check_range(self, "max_length", least=1, below=201)
            if self.hidden_size % KET_HEADS:
                raise InputError(f"KET needs a --hidden-size that its {KET_HEADS} heads divide")

    @property
    def pretrained(self) -> bool:
        return self.encoder not in ("bigru", "can", "cnn", "ket")


_AGHMN = (
    ClassifierSettings(min_count=2, embedding_size=128, hidden_size=128, dropout=0.4),
    TrainingSettings(learning_rate=3e-3, balance=0.4),
)
ARCHITECTURES: dict[Architecture, tuple[ClassifierSettings, TrainingSettings]] = {
    "aghmn": _AGHMN,
    "can-gru": (
        ClassifierSettings(
            encoder="can", context="grua", min_count=2, hidden_size=300, dropout=0.3, adversarial=0
        ),
        TrainingSettings(learning_rate=5e-4, balance=1),
    ),
    "ket": (
        ClassifierSettings(
            tokenizer="words",
            encoder="ket",
            context="ket",
            window=6,
            max_length=30,
            hidden_size=100,
            dropout=0.2,
            adversarial=0,
        ),
        TrainingSettings(learning_rate=1e-3, balance=0.25),
    ),
    "hyperbolic": (replace(_AGHMN[0], context="none", metric_learning="ml"), _AGHMN[1]),
}


def for_fine_tuning(
    model: ClassifierSettings, training: TrainingSettings
) -> tuple[ClassifierSettings, TrainingSettings]:
    """An architecture's settings, changed to suit a pretrained encoder."""
    return (
        replace(
            model, verbatim=True, freeze_vectors=True, dropout=0.1, token_dropout=0, adversarial=0
        ),
        replace(training, learning_rate=1e-3, batch_size=32, patience=1),
    )
