"""A BERT checkpoint as plain tensors, from a folder or the Hugging Face hub. Nothing in it runs."""

import json
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from corpora.errors import InputError, missing_extra

_HEAD = "cls.predictions.transform.dense.weight"


class Bert(NamedTuple):
    layers: int
    heads: int
    tokens: dict[str, int]
    weights: dict[str, Tensor]
    """By the names that transformers' `BertForMaskedLM` has, less the prefix "bert."."""


def load_bert(name: str) -> Bert:
    try:
        config = json.loads(_fetch(name, "config.json").read_bytes())
        if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
            raise InputError(
                f"{name} is not a BERT; name one, such as google-bert/bert-base-chinese"
            )
        tokens = (
            _fetch(name, "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")
        )
        stored = load_file(_fetch(name, "model.safetensors"))
    except (OSError, ValueError, KeyError, SafetensorError):
        raise InputError(
            f"could not fetch {name} with its config.json, vocab.txt and model.safetensors; check "
            "the name and the connection, or set HF_ENDPOINT to a mirror of the hub"
        ) from None
    if _HEAD not in stored:
        raise InputError(f"{name} has no masked-language-model head; name a BERT that has one")
    return Bert(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        {token: index for index, token in enumerate(tokens)},
        {_usual_name(key): weight.float() for key, weight in stored.items()},
    )


def _fetch(name: str, file: str) -> Path:
    if Path(name).is_dir():
        return Path(name, file)
    with missing_extra("pretrained", f"fetching {name}"):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, file)  # which asks no server
    return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))


def _usual_name(key: str) -> str:
    """Google's own checkpoints have TensorFlow's names for layer norms."""
    return key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
