"""The options of each kind of run. Each field is a flag, and its docstring is the help."""

from dataclasses import dataclass

from classify.knowledge.conceptnet import EXTRACTS
from classify.knowledge.lexicons import LEXICONS
from classify.settings import ARCHITECTURES, Architecture, ClassifierSettings
from emoreply.pipelines.runs import RunOptions
from gen.settings import DEFAULT_TRAINING, PRESETS, GeneratorSettings, PresetName
from runtime.settings import TrainingSettings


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
    """Start from the weights, tokens and settings of `bundled` or of a generator's folder."""
    vectors: str | None = None
    """Start the token embedding from a GloVe or word2vec file, or from a pretrained model's."""
    model: GeneratorSettings = PRESETS["default"]
    training: TrainingSettings = DEFAULT_TRAINING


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
