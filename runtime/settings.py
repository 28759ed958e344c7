"""Settings common to all models. Each field is also a flag, and its docstring is the help."""

from dataclasses import dataclass
from typing import Literal

from corpora.errors import InputError
from corpora.text.tokenizers import TokenizerName

DeviceName = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "float32", "bfloat16"]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def check_range(settings: object, *names: str, least: float, below: float = float("inf")) -> None:
    """Refuse any of the named settings that is set and out of range."""
    for name in names:
        value = getattr(settings, name)
        if value is not None and not least <= value < below:
            ceiling = "" if below == float("inf") else f" and below {below}"
            raise InputError(f"{flag(name)} must be at least {least}{ceiling}, not {value}")


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    tokenizer: TokenizerName = "subwords"
    """Words are jieba's; subwords are learned from the training text by sentencepiece."""
    subwords: int = 8000
    """How many subwords to learn."""
    min_count: int = 1
    """Tokens seen less often than this in training are unknown."""
    max_vocab: int = 40_000
    """The most tokens that a vocabulary keeps."""
    embedding_size: int = 100
    """The width of the token embedding."""
    hidden_size: int = 200
    """The width of a GRU."""
    dropout: float = 0.2
    """The share of units zeroed in training."""

    def __post_init__(self) -> None:
        check_range(
            self, "subwords", "min_count", "max_vocab", "embedding_size", "hidden_size", least=1
        )
        check_range(self, "dropout", least=0, below=1)


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    max_steps: int | None = None
    """Stop at this step. By default: 20 epochs, or 2,000 steps if that is more."""
    patience: int = 3
    """Stop after this many dev scores in a row that are no better than the best."""
    eval_every: int | None = None
    """Steps between dev scores and checkpoints. By default: an epoch, within 100 to 2,000 steps."""
    batch_size: int = 64
    """Pairs or texts in a step. Dialogues stay whole, so for them it is a mean."""
    learning_rate: float = 1e-3
    """Adam's learning rate."""
    warmup: int = 0
    """The learning rate rises from 0 over so many first steps."""
    clip: float = 5.0
    """Clip the gradient to this norm."""
    average_over: int = 1000
    """The saved weights are a moving average over about this many steps; 1 turns that off."""
    balance: float = 0.5
    """How far rare emotions are made up for: 0 not at all, 1 until all weigh the same."""
    seed: int = 0
    """Decides the first weights, the batches and all noise."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    precision: Precision = "auto"
    """`auto` is bfloat16 where the processor has instructions for it."""

    def __post_init__(self) -> None:
        check_range(
            self, "max_steps", "patience", "eval_every", "batch_size", "average_over", least=1
        )
        check_range(self, "learning_rate", "clip", least=1e-9)
        check_range(self, "balance", least=0, below=2)
        check_range(self, "seed", "warmup", least=0, below=2**31)
