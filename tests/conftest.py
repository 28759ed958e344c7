import json

import pytest
import torch
from hypothesis import settings
from safetensors.torch import save_file

from corpora.records import Pair

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

OPENINGS = {"like": "喜欢", "sadness": "可怜的", "anger": "别再提"}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("EMOREPLY_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def toy_pairs():
    """The emotion decides how a reply opens, and the post which animal it names."""
    return [
        Pair(f"{who}{verb}{animal}", opening + animal, emotion)
        for who in ["我", "你", "他们", "小朋友"]
        for verb in ["有", "看见", "在找", "抱起了"]
        for animal in "猫狗鱼鸟"
        for emotion, opening in OPENINGS.items()
    ]


@pytest.fixture
def tiny_bert(tmp_path_factory, toy_pairs):
    """The folder of a BERT with random weights, which knows the characters of the toy pairs."""
    characters = sorted({*"".join(pair.post + pair.reply for pair in toy_pairs), "鳥"})
    tokens, size = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *characters], 32
    rows = {"word": len(tokens), "position": 64, "token_type": 2}
    weights = {
        f"bert.embeddings.{k}_embeddings.weight": torch.randn(n, size) / 4 for k, n in rows.items()
    }
    weights["cls.predictions.bias"] = torch.zeros(len(tokens))
    linear, norms = (
        ["cls.predictions.transform.dense"],
        ["cls.predictions.transform", "bert.embeddings"],
    )
    for layer in ("bert.encoder.layer.0", "bert.encoder.layer.1"):
        linear += [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        linear += [
            f"{layer}.{part}.dense" for part in ("attention.output", "intermediate", "output")
        ]
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    for name in linear:
        weights |= torch.nn.Linear(size, size).state_dict(prefix=f"{name}.")
    for name in norms:
        weights |= torch.nn.LayerNorm(size).state_dict(prefix=f"{name}.LayerNorm.")
    config = {"model_type": "bert", "hidden_act": "gelu", "vocab_size": len(tokens)}
    config |= {"hidden_size": size, "intermediate_size": size, "max_position_embeddings": 64}
    config |= {"num_hidden_layers": 2, "num_attention_heads": 2}
    folder = tmp_path_factory.mktemp("bert")
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    return folder
