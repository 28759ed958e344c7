"""The settings of a generator and of its search, and the presets."""

from dataclasses import dataclass, fields
from typing import Literal

from corpora.errors import InputError
from runtime.settings import ModelSettings, TrainingSettings, check_range, flag

PresetName = Literal["default", "babbling"]

BATCH_SIZE = 128
"""Replies searched for at once."""


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings(ModelSettings):
    max_post_length: int = 140
    """A post is read up to this many tokens."""
    max_reply_length: int = 30
    """A reply is learned, and written, up to this many tokens."""
    layers: int = 2
    """GRU layers in the encoder, and in the decoder."""
    emotion_size: int = 100
    """The width of an emotion's vector; 0 turns emotion embeddings off."""
    post_emotion: bool = False
    """Add a vector for the post's own emotion to each of its words."""
    hops: int = 3
    """Rounds of attention for each word; 0 turns attention off."""
    learn_to_start: bool = True
    """Predict the first word from the post, with no start symbol."""
    start_sees_emotion: bool = True
    """Let that first word depend on the emotion too."""
    samples: int = 512
    """Negative words for sampled softmax; 0 trains with the full softmax."""
    replies_per_post: int = 30
    """Train on at most this many replies to one post with one label."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(
            self, "max_post_length", "max_reply_length", "layers", "replies_per_post", least=1
        )
        check_range(self, "emotion_size", "hops", "samples", least=0)


ADJUSTABLE = ("dropout", "samples", "replies_per_post", "max_post_length", "max_reply_length")
"""The settings that may change when training goes on from another model's weights."""

PRESETS: dict[PresetName, GeneratorSettings] = {
    "default": GeneratorSettings(),
    "babbling": GeneratorSettings(
        tokenizer="words",
        min_count=6,
        max_post_length=10,
        max_reply_length=10,
        start_sees_emotion=False,
    ),
}
DEFAULT_TRAINING = TrainingSettings()


@dataclass(frozen=True, kw_only=True)
class Decoding:
    search: Literal["beam", "sample"] = "beam"
    """Beam search looks for the likeliest reply; sampling draws one at random."""
    beam: int = 5
    """Beam search: how many partial replies it keeps."""
    length_penalty: float = 1.0
    """Beam search: a reply's log probability is divided by its length to this power."""
    temperature: float = 0.7
    """Sampling: lower is safer, and higher more varied."""
    top_k: int = 20
    """Sampling: draw among this many likeliest tokens."""
    repeat_penalty: float = 2.0
    """Taken from the log probability of a token that the reply already holds."""
    clean: bool = True
    """Keep listed swear words, slurs and threats out of replies."""
    seed: int = 0
    """With the post and the emotion, it decides a sampled reply. Beam search draws nothing."""

    def __post_init__(self) -> None:
        check_range(self, "beam", "top_k", least=1, below=1000)
        check_range(self, "length_penalty", "repeat_penalty", least=0, below=20)
        check_range(self, "temperature", least=0.01)
        idle = ("temperature", "top_k") if self.search == "beam" else ("beam", "length_penalty")
        if self.search not in ("beam", "sample"):
            raise InputError(f"--search must be beam or sample, not {self.search!r}")
        for field in fields(self):
            if field.name in idle and getattr(self, field.name) != field.default:
                raise InputError(f"{flag(field.name)} does nothing with --search {self.search}")
