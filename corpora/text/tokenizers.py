"""Cutting normalised text into tokens, which join back into the same text."""

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import sentencepiece

from corpora.text.dictionary import dictionary
from corpora.text.normalise import EMOTICON

TokenizerName = Literal["characters", "subwords", "words"]

_KEPT_WHOLE = re.compile(f"({EMOTICON.pattern}| )")
_SUBWORDS_FILE = "subwords.model"
_SUBWORD_SAMPLE = 500_000  # texts; more only make learning slower


class Tokenizer(ABC):
    def split(self, text: str) -> list[str]:
        """An emoticon such as [泪] is one token, as is the space between two English words."""
        tokens: list[str] = []
        for position, part in enumerate(_KEPT_WHOLE.split(text)):
            tokens += [part] if position % 2 else self._cut(part)
        return tokens

    @abstractmethod
    def _cut(self, text: str) -> Iterable[str]: ...

    def files(self) -> dict[str, bytes]:
        """What a model folder must hold for `load_tokenizer`."""
        return {}


class Characters(Tokenizer):
    def _cut(self, text: str) -> Iterable[str]:
        return text


class Words(Tokenizer):
    def _cut(self, text: str) -> Iterable[str]:
        return dictionary().cut(text)


class Subwords(Tokenizer):
    def __init__(self, model: bytes) -> None:
        self._model = model
        self._processor = sentencepiece.SentencePieceProcessor()
        self._processor.load_from_serialized_proto(model)  # unlike model_proto=, refuses b""

    @classmethod
    def learn(cls, texts: Sequence[str], size: int) -> "Subwords":
        sample = texts[:: 1 + len(texts) // _SUBWORD_SAMPLE]
        parts = [part for text in sample for part in _KEPT_WHOLE.split(text)[::2] if part] or ["。"]
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(parts),
            model_writer=model,
            # sentencepiece refuses a size below its alphabet and three special tokens of its own.
            vocab_size=max(size, len(set("".join(parts))) + 4),
            hard_vocab_limit=False,
            max_sentencepiece_length=4,
            max_sentence_length=1 << 20,
            normalization_rule_name="identity",
            add_dummy_prefix=False,
            num_threads=2,  # fixed, because the result depends on it
            minloglevel=2,
        )
        return cls(model.getvalue())

    def _cut(self, text: str) -> Iterable[str]:
        return self._processor.encode(text, out_type=str)

    def files(self) -> dict[str, bytes]:
        return {_SUBWORDS_FILE: self._model}


def learn_tokenizer(name: TokenizerName, texts: Sequence[str], *, subwords: int) -> Tokenizer:
    return Subwords.learn(texts, subwords) if name == "subwords" else _FIXED[name]()


def load_tokenizer(name: TokenizerName, folder: Path) -> Tokenizer:
    return (
        Subwords((folder / _SUBWORDS_FILE).read_bytes()) if name == "subwords" else _FIXED[name]()
    )


_FIXED: dict[str, type[Characters | Words]] = {"characters": Characters, "words": Words}
