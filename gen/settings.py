"""The settings of a generator and of its search, and the presets."""

from dataclasses import dataclass, fields, replace
from typing import Literal, Self

from corpora.errors import InputError
from runtime.settings import ModelSettings, TrainingSettings, check_range, flag

PresetName = Literal["default", "babbling", "ecm", "bert"]

LONGEST_REPLY = 500
"""Tokens, whatever a model's settings say."""
RERANKER_FOLDER = "critic"
"""Within its generator's folder."""
BATCH_SIZE = 32
"""Replies searched for at once."""


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings(ModelSettings):
    pretrained: str | None = None
    """A BERT's name on the Hugging Face hub, or its folder, to adapt in place of the GRUs."""
    tuned_layers: int = 9
    """How many of that BERT's top layers get adapters."""
    adapter_rank: int = 64
    """The rank of those adapters (LoRA)."""
    max_post_length: int = 140
    """A post is read up to this many tokens."""
    max_reply_length: int = 30
    """A reply is learned, and written, up to this many tokens; never more than 500 are written."""
    layers: int = 2
    """GRU layers in the encoder, and in the decoder."""
    two_way: bool = False
    """A bidirectional encoder, with half the width for each direction."""
    shared_table: bool = False
    """Tied embeddings: one vocabulary and one matrix for the post, the reply and the output."""
    copy: bool = False
    """Let the reply copy tokens from the post. It needs --shared-table."""
    word_roles: bool = False
    """Tell the encoder where the post's words end, their parts of speech, and how rare they are."""
    emotion_size: int = 100
    """The width of an emotion's vector; 0 turns emotion embeddings off."""
    post_emotion: bool = False
    """Add a vector for the post's own emotion to each of its words."""
    post_emotion_loss: float = 0.0
    """The weight of a second task for the encoder: naming the post's emotion, where it has one."""
    hops: int = 3
    """Rounds of attention for each word; 0 turns attention off."""
    attend_after: bool = False
    """Attend after the GRU, for all words at once, which is quicker. The paper attends before."""
    learn_to_start: bool = True
    """Predict the first word from the post, with no start symbol."""
    start_sees_emotion: bool = True
    """Let that first word depend on the emotion too."""
    samples: int = 512
    """Negative words for sampled softmax; 0 trains with the full softmax."""
    blanking: float = 0.0
    """Condition dropout: how often training hides the emotion, and the post. Guidance needs it."""
    default_strength: float = 1.3
    """With --blanking: the --strength of a reply that asks for none."""
    default_focus: float = 1.2
    """With --blanking: the --focus of a reply that asks for none."""
    default_candidates: int = 24
    """With a reranker: the --candidates of a reply that asks for none."""
    beam_candidates: bool = False
    """With a reranker: find its candidates by beam search, and not by sampling."""
    internal_memory: bool = False
    """ECM's store of emotion, which a reply uses up."""
    lexicon: int = 0
    """ECM's external memory: so many words for each emotion get a softmax of their own."""
    replies_per_post: int = 30
    """Train on at most this many replies to one post with one label."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(
            self, "max_post_length", "max_reply_length", "layers", "replies_per_post", least=1
        )
        check_range(self, "emotion_size", "hops", "samples", "lexicon", least=0)
        check_range(self, "layers", "hops", least=0, below=100)
        check_range(self, "post_emotion_loss", least=0)
        check_range(self, "tuned_layers", "adapter_rank", "default_candidates", least=1, below=1025)
        check_range(self, "default_strength", "default_focus", least=0, below=20)
        check_range(self, "blanking", least=0, below=1)
        if self.copy and not self.shared_table:
            raise InputError("--copy needs --shared-table; add that, or --no-copy")
        if self.lexicon and (self.copy or self.samples):
            raise InputError("--lexicon needs --samples 0 and --no-copy")
        if self.internal_memory and not self.emotion_size:
            raise InputError("--internal-memory needs an --emotion-size above 0")
        if self.attend_after and (self.internal_memory or not self.hops):
            raise InputError("--attend-after needs --hops above 0, and --no-internal-memory")
        if self.two_way and self.hidden_size % 2:
            raise InputError("--two-way needs an even --hidden-size")


_FREE = (
    "dropout", "replies_per_post", "max_post_length", "max_reply_length", "default_strength",
    "default_focus", "default_candidates", "beam_candidates",
)  # fmt: skip
ADJUSTABLE = (*_FREE, "samples")
"""The settings that may change when training goes on from another model's weights."""
FOR_BERT_ALONE = ("tuned_layers", "adapter_rank")
FOR_GRU_ALONE = tuple(
    field.name
    for field in fields(GeneratorSettings)
    if field.name not in (*_FREE, *FOR_BERT_ALONE, "pretrained", "blanking")
)

_BABBLING = GeneratorSettings(
    tokenizer="words",
    min_count=6,
    max_post_length=10,
    max_reply_length=10,
    start_sees_emotion=False,
)
PRESETS: dict[PresetName, GeneratorSettings] = {
    "default": GeneratorSettings(
        tokenizer="characters",
        min_count=2,
        embedding_size=256,
        hidden_size=256,
        two_way=True,
        shared_table=True,
        copy=True,
        word_roles=True,
        emotion_size=64,
        post_emotion_loss=2,
        hops=2,
        blanking=0.1,
    ),
    "babbling": _BABBLING,
    "ecm": replace(
        _BABBLING, hops=1, learn_to_start=False, samples=0, internal_memory=True, lexicon=200
    ),
    "bert": GeneratorSettings(
        pretrained="google-bert/bert-base-chinese",
        tokenizer="characters",
        shared_table=True,
        copy=True,
        samples=0,
        dropout=0,
        blanking=0.05,
        default_strength=1,
        default_focus=1,
        default_candidates=8,
        beam_candidates=True,
    ),
}
DEFAULT_TRAINING = TrainingSettings()
BERT_TRAINING = TrainingSettings(batch_size=96, patience=1, warmup=50)
RERANKER_TRAINING = TrainingSettings(batch_size=128, patience=1, balance=0, warmup=30)

_UNUSED = {
    "auto": ("beam", "length_penalty"),
    "beam": ("candidates", "temperature", "top_k"),
    "sample": ("candidates", "beam", "length_penalty"),
}


@dataclass(frozen=True, kw_only=True)
class Decoding:
    strength: float | None = None
    """The emotion's guidance scale: 1 is as the model learned it, and more exaggerates it."""
    focus: float | None = None
    """The post's guidance scale. More makes replies less generic."""
    search: Literal["auto", "beam", "sample"] = "auto"
    """`beam` looks for the likeliest reply, and `sample` draws one. `auto` finds several for the
    model's reranker to choose from, or is `beam` if it has none."""
    candidates: int | None = None
    """How many replies the reranker chooses from. By default, as the model's settings say."""
    beam: int = 5
    """Beam search: how many partial replies it keeps."""
    length_penalty: float = 1.0
    """Beam search: a reply's log probability is divided by its length to this power."""
    temperature: float = 0.55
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
        check_range(self, "candidates", "beam", "top_k", least=1, below=1000)
        check_range(
            self, "strength", "focus", "length_penalty", "repeat_penalty", least=0, below=20
        )
        check_range(self, "temperature", least=0.01)
        if self.search not in _UNUSED:
            raise InputError(f"--search must be one of {', '.join(_UNUSED)}, not {self.search!r}")
        if self.search != "auto":
            self._refuse_unused()

    def resolved(self, model: GeneratorSettings, *, has_reranker: bool) -> Self:
        """With `auto` left only if there is a reranker to choose."""
        if self.search == "auto" and not has_reranker:
            return replace(self, search="beam")
        drawing = ("temperature", "top_k") * (self.search == "auto" and model.beam_candidates)
        self._refuse_unused(*drawing)
        return self

    def _refuse_unused(self, *more: str) -> None:
        for field in fields(self):
            unused = field.name in (*_UNUSED[self.search], *more)
            if unused and getattr(self, field.name) != field.default:
                raise InputError(
                    f"{flag(field.name)} does nothing with --search {self.search}; name another"
                )

    def guidance(self, model: GeneratorSettings) -> dict[str, float]:
        """The strength and focus to use. Without condition dropout, a model has only 1."""
        scales = {}
        for name, usual in (("strength", model.default_strength), ("focus", model.default_focus)):
            asked = getattr(self, name)
            if not model.blanking and asked not in (None, 1):
                raise InputError(f"{flag(name)} needs a model that was trained with --blanking")
            if asked is None:
                asked = usual if model.blanking else 1.0
            scales[name] = asked
        return scales
