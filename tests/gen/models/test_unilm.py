import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from corpora.errors import InputError
from corpora.records import Pair
from corpora.text.vocabulary import END
from gen.decoding.guidance import NetworkDecoder
from gen.decoding.rules import no_special_tokens
from gen.decoding.search import beam_search
from gen.generator import Generator
from gen.inputs import Request
from gen.models.softmax import full_loss
from gen.settings import PRESETS, Decoding
from gen.tokenised import TokenisedPairs
from gen.training.generator_task import EncodedPairs
from gen.training.start import new_generator
from runtime.folder import WEIGHTS, save_weights

CPU = torch.device("cpu")
PAIRS = [
    Pair("我有猫", "喜欢猫", "like"),
    Pair("小朋友抱起了狗[泪]", "可怜的狗", "sadness"),
    Pair("我有猫", "别再提猫了", "anger"),
]


def untrained(bert, **changes):
    settings = replace(PRESETS["bert"], pretrained=str(bert), tuned_layers=1, adapter_rank=4)
    settings = replace(settings, **changes)
    return new_generator(settings, TokenisedPairs.of(PAIRS, settings))


@pytest.fixture
def model(tiny_bert):
    model = untrained(tiny_bert)
    for parameter in model.network.parameters():  # large enough for every path to matter
        torch.nn.init.normal_(parameter, std=0.3)
    return model


def losses(model, *batches):
    return sum(EncodedPairs(model, PAIRS).loss(model.network, np.array(rows)) for rows in batches)


def test_padding_and_a_shared_post_change_nothing(model):
    torch.testing.assert_close(losses(model, [0, 1, 2]), losses(model, [0], [1], [2]))


def test_the_top_layer_learns_and_the_one_below_does_not(model):
    losses(model, [0, 1, 2]).backward()
    for name, parameter in model.network.named_parameters():
        frozen = name.startswith(("layers.0.", "embedding_norm"))
        assert parameter.grad is None if frozen else parameter.grad.any(), name


@torch.no_grad()
def test_the_searchs_score_is_the_teacher_forced_score(model):
    requests = model.encode([Request(pair.post, pair.emotion) for pair in PAIRS])
    decoder = NetworkDecoder(model.network, requests.batch(np.arange(3), CPU))
    found = beam_search(decoder, [no_special_tokens], max_length=6, beam=3, length_penalty=2)
    for row, (tokens, score) in enumerate(zip(*found, strict=True)):
        (forced,), _ = model.network(requests.batch(np.array([row]), CPU), tokens[None])
        length = tokens.tolist().index(END) + 1
        torch.testing.assert_close(score, -full_loss(*forced) / length**2)


def test_it_knows_berts_characters_that_no_training_pair_held(model):
    assert "鸟" in model.vocabularies["reply"].tokens
    assert "鳥" not in model.vocabularies["reply"].tokens  # normalising leaves none


def test_a_folder_holds_only_the_adapters_and_needs_its_own_bert(model, tiny_bert, tmp_path):
    model.save_description(tmp_path)
    save_weights(model.network.state_dict(), tmp_path)
    assert not any(name.endswith("qkv.weight") for name in load_file(tmp_path / WEIGHTS))
    requests = [Request(pair.post, pair.emotion) for pair in PAIRS]
    loaded = pickle.loads(pickle.dumps(Generator.load(tmp_path)))
    assert loaded.reply(requests, Decoding()) == model.reply(requests, Decoding())

    weights = load_file(tiny_bert / "model.safetensors")
    save_file({k: w + 1 for k, w in weights.items()}, tiny_bert / "model.safetensors")
    with pytest.raises(InputError, match="trained over another"):
        Generator.load(tmp_path)


@pytest.mark.slow
@torch.no_grad()
def test_before_training_it_reads_a_post_as_transformers_does(tiny_bert):
    from transformers import BertModel

    model, read = untrained(tiny_bert), []
    model.network.pointer_input.register_forward_pre_hook(lambda _, inputs: read.extend(inputs))
    model.network.start(model.encode([Request("我有猫", "like")]).batch(np.array([0]), CPU))
    tokens = (tiny_bert / "vocab.txt").read_text(encoding="utf-8").split()
    ids = torch.tensor([[tokens.index(token) for token in ["[CLS]", *"我有猫", "[SEP]"]]])
    expected = BertModel.from_pretrained(tiny_bert)(ids).last_hidden_state[0]
    torch.testing.assert_close(read[0], expected, atol=1e-4, rtol=1e-4)
