"""A pretrained transformer as the utterance encoder. It needs the `pretrained` extra.

Its token table becomes the network's own, so the rest of a classifier treats it like any encoder.
A model folder holds its pieces, architecture and weights, and loads without a download.

Shapes: N utterances, T tokens, E the transformer's width, H hidden width.
"""

import json
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import torch
from torch import Tensor, nn

from classify.settings import ClassifierSettings
from corpora.errors import InputError, missing_extra
from corpora.tokenizers import Tokenizer
from corpora.vocabulary import Vocabulary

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
_PACE = 0.05  # of the learning rate: 0.001 for the new layers is then BERT's usual 0.00005


def _transformers(needed_by: str = "a pretrained encoder") -> ModuleType:
    with missing_extra("pretrained", needed_by):
        import transformers
    return transformers


def download(name: str) -> tuple[Any, Any]:
    """The tokenizer and model of that name on the Hugging Face hub, or in that folder."""
    library = _transformers(f"{name} is not a file, and a model")
    library.logging.set_verbosity_error()  # it would list the heads that we leave behind
    library.logging.disable_progress_bar()
    try:
        return (
            library.AutoTokenizer.from_pretrained(name, trust_remote_code=False),
            library.AutoModel.from_pretrained(name, trust_remote_code=False).float(),
        )
    except (OSError, ValueError):
        raise InputError(f"{name} is neither a file nor a model that can be loaded") from None


class Pieces(Tokenizer):
    """The transformer's own tokens. It carries the architecture that reads them, too."""

    def __init__(self, pieces: str, architecture: dict[str, Any]) -> None:
        if architecture["model_type"] not in FAMILIES:
            raise InputError(f"an encoder must be of the {', '.join(FAMILIES)} families")
        _transformers()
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


class PretrainedEncoder(nn.Module):
    """The mean of the transformer's top states, and a tanh layer."""

    def __init__(self, settings: ClassifierSettings, architecture: dict[str, Any]) -> None:
        super().__init__()
        library = _transformers()
        config = library.AutoConfig.for_model(**architecture | {"attn_implementation": "sdpa"})
        self.transformer = library.AutoModel.from_config(config).float().requires_grad_(False)
        self.transformer.set_input_embeddings(None)
        self.transformer.pooler = None
        self.transformer.pace = _PACE
        layers = next(m for m in self.transformer.modules() if isinstance(m, nn.ModuleList))
        layers[max(len(layers) - settings.tuned_layers, 0) :].requires_grad_()
        self.output = nn.Linear(config.hidden_size, settings.hidden_size)

    def train(self, mode: bool = True) -> Self:
        # The transformer's own dropout is slow on a CPU, and a pass or two does not need it.
        super().train(mode).transformer.eval()
        return self

    def forward(self, vectors: Tensor, real: Tensor) -> Tensor:
        states = self.transformer(inputs_embeds=vectors, attention_mask=real).last_hidden_state
        return self.output((states * real[..., None]).sum(1) / real.sum(1, True)).tanh()


def take_apart(name: str) -> tuple[Pieces, Vocabulary, Tensor, dict[str, Tensor]]:
    """A pretrained model's pieces, their vocabulary and vectors, and its transformer's weights."""
    tokenizer, model = download(name)
    pieces = Pieces(tokenizer.backend_tokenizer.to_str(), model.config.to_dict())
    ids = tokenizer.get_vocab()
    tokens = sorted(ids, key=ids.get)
    ours = [tokenizer.pad_token, tokenizer.unk_token, tokenizer.cls_token, tokenizer.sep_token]
    table = model.get_input_embeddings().weight.detach()[
        torch.tensor([ids[t] for t in ours + tokens])
    ]
    model.set_input_embeddings(None)
    model.pooler = None
    return pieces, Vocabulary(tokens), table, model.state_dict()
