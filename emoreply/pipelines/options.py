"""The options of each kind of run. Each field is a flag, and its docstring is the help."""

from dataclasses import dataclass, field
from pathlib import Path

from tyro.conf import Positional, Suppress

from classify.knowledge.conceptnet import EXTRACTS
from classify.knowledge.lexicons import LEXICONS
from classify.settings import ARCHITECTURES, Architecture, ClassifierSettings
from corpora.errors import InputError
from corpora.files import STANDARD_STREAM
from corpora.formats.hints import NO_HINTS, FileHints
from emoreply import bundled
from emoreply.pipelines.runs import RunOptions
from gen.settings import (
    BATCH_SIZE,
    DEFAULT_TRAINING,
    PRESETS,
    RERANKER_FOLDER,
    RERANKER_TRAINING,
    Decoding,
    GeneratorSettings,
    PresetName,
)
from runtime.settings import DeviceName, Precision, TrainingSettings, check_range


@dataclass(frozen=True, kw_only=True)
class GeneratorOptions(RunOptions):
    """Train a generator. Without --data: the quick start, which needs no network.

    The defaults shown are those of --preset default.
    """

    _sources = ("data", "init", "vectors")

    preset: PresetName | None = None
    """Settings to start from, which flags override. `babbling` and `ecm` are the papers' systems,
    and `bert` adapts a pretrained model."""
    init: str | None = None
    """Start from the weights, tokens and settings of `bundled`, `large` or a generator's folder."""
    vectors: str | None = None
    """Start the token embedding from a GloVe or word2vec file, or from a pretrained model's."""
    model: GeneratorSettings = PRESETS["default"]
    training: TrainingSettings = DEFAULT_TRAINING


@dataclass(frozen=True, kw_only=True)
class RerankerOptions(RunOptions):
    """Teach a generator which of its own replies to choose, from filled rating sheets."""

    _sources = ("data", "init")

    data: tuple[str, ...] = ()
    """Filled sheets, as `emoreply ratings write` makes them."""
    init: str = bundled.NAME
    """The generator: `bundled`, `large` or a folder. --out gets a copy, with the new reranker."""
    model: Suppress[GeneratorSettings] = PRESETS["default"]
    training: TrainingSettings = RERANKER_TRAINING

    def trained_in(self, out: Path) -> Path:
        return out / RERANKER_FOLDER


@dataclass(frozen=True, kw_only=True)
class DistilOptions:
    """Have a teacher answer posts in each of its emotions, and keep its best replies as pairs.

    Started again, it goes on from where it stopped.
    """

    posts: Positional[tuple[str, ...]]
    """Files of posts or pairs, or names that `emoreply data` lists."""
    out: Path
    """The pairs, as JSON Lines."""
    model: str = bundled.LARGE.name
    """The teacher: `large`, `bundled` or a generator's folder."""
    drop: float = 0.3
    """The share of each emotion's replies to leave out: those that the teacher ranks lowest."""
    batch_size: int = 6 * BATCH_SIZE
    """Replies searched for at once."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    precision: Precision = "auto"
    """`auto` is bfloat16 where the processor has instructions for it."""
    files: FileHints = NO_HINTS
    decoding: Decoding = field(default_factory=Decoding)

    def __post_init__(self) -> None:
        if str(self.out) == STANDARD_STREAM:
            raise InputError("--out must be a file, beside which the finished parts can wait")
        check_range(self, "drop", least=0, below=1)
        check_range(self, "batch_size", least=1)


@dataclass(frozen=True, kw_only=True)
class ClassifierOptions(RunOptions):
    """Train a classifier on labelled texts or dialogues, and score it on their test split.

    The defaults shown are those of --arch aghmn.
    """

    _sources = ("data", "distil", "vectors", "unlabelled", "knowledge", "lexicon", "families")

    arch: Architecture | None = None
    """Settings to start from. Other flags override them."""
    distil: tuple[str, ...] = ()
    """Also learn a teacher's probabilities, from files that `emoreply classify` wrote."""
    vectors: str | None = None
    """Start the token embedding from a GloVe or word2vec file, or from a pretrained model's."""
    unlabelled: tuple[str, ...] = ()
    """More texts or pairs, such as `weibo`, to learn the first token vectors from."""
    knowledge: tuple[str, ...] = EXTRACTS
    """KET's concepts: ConceptNet's dump, files of triples, these extracts, or `none`."""
    lexicon: tuple[str, ...] = LEXICONS
    """KET's valence and arousal: files such as NRC VAD, or these lexicons."""
    families: str | None = None
    """For --metric-learning: a JSON file of each family's emotions. By default, sentiments."""
    model: ClassifierSettings = ARCHITECTURES["aghmn"][0]
    training: TrainingSettings = ARCHITECTURES["aghmn"][1]
