"""Pretrained transformers from the Hugging Face hub or a folder. They need an extra."""

import json
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import torch
from torch import Tensor

from corpora.errors import InputError, missing_extra
from corpora.text.tokenizers import Tokenizer
from corpora.text.vocabulary import Vocabulary

FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta")

_PIECES = "pieces.json"
_ARCHITECTURE = "encoder.json"
# transformers takes orders from other keys, such as which code computes attention.
_SHAPE_KEYS = (
    "model_type", "vocab_size", "max_position_embeddings", "pad_token_id", "type_vocab_size",
    "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size", "hidden_act",
    "layer_norm_eps", "position_embedding_type",
    "dim", "n_layers", "n_heads", "hidden_dim", "activation",  # DistilBERT's names
)  # fmt: skip


def import_transformers(needed_by: str = "a pretrained encoder") -> ModuleType:
    with missing_extra("pretrained", needed_by):
        import transformers
    return transformers


def download(name: str) -> tuple[Any, Any]:
    """The tokenizer and model of that name on the Hugging Face hub, or in that folder."""
    library = import_transformers(f"{name} is not a file, and a model")
    library.logging.set_verbosity_error()  # it would list the heads that we leave behind
    library.logging.disable_progress_bar()
    try:
        return (
            library.AutoTokenizer.from_pretrained(name, trust_remote_code=False),
            library.AutoModel.from_pretrained(name, trust_remote_code=False).float(),
        )
    except (OSError, ValueError):
        raise InputError(f"{name} is neither a file nor a model that can be loaded") from None


class PretrainedTokenizer(Tokenizer):
    """The transformer's own tokens. It carries the architecture that reads them, too."""

    def __init__(self, pieces: str, architecture: dict[str, Any]) -> None:
        if architecture["model_type"] not in FAMILIES:
            raise InputError(f"an encoder must be of the {', '.join(FAMILIES)} families")
        import_transformers()
        import tokenizers

        try:
            self._pieces = tokenizers.Tokenizer.from_str(pieces)
        except Exception as error:  # the library has no narrower class
            raise ValueError(error) from None
        self._pieces.no_padding()
        self._pieces.no_truncation()
        self.architecture = {key: architecture[key] for key in _SHAPE_KEYS if key in architecture}

    @classmethod
    def load(cls, folder: Path) -> Self:
        architecture = json.loads((folder / _ARCHITECTURE).read_bytes())
        return cls((folder / _PIECES).read_text(encoding="utf-8"), architecture)

    def split(self, text: str) -> list[str]:
        return self._cut(text)  # all at once, emoticons and spaces too

    def _cut(self, text: str) -> list[str]:
        return self._pieces.encode(text).tokens[:-1]  # the vocabulary's END stands for the last

    def files(self) -> dict[str, bytes]:
        return {
            _PIECES: self._pieces.to_str().encode(),
            _ARCHITECTURE: json.dumps(self.architecture).encode(),
        }


def load_pretrained(name: str) -> tuple[PretrainedTokenizer, Vocabulary, Tensor, dict[str, Tensor]]:
    """A model's tokenizer, vocabulary and token vectors, and the rest of its weights."""
    tokenizer, model = download(name)
    pieces = PretrainedTokenizer(tokenizer.backend_tokenizer.to_str(), model.config.to_dict())
    ids = tokenizer.get_vocab()
    tokens = sorted(ids, key=ids.get)
    specials = [tokenizer.pad_token, tokenizer.unk_token, tokenizer.cls_token, tokenizer.sep_token]
    rows = torch.tensor([ids[token] for token in specials + tokens])
    vectors = model.get_input_embeddings().weight.detach()[rows]
    model.set_input_embeddings(None)
    model.pooler = None
    return pieces, Vocabulary(tokens), vectors, model.state_dict()
