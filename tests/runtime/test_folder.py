import json
import pickle

import pytest
from safetensors.torch import save_file

from classify.classifier import Classifier
from corpora.errors import InputError
from emoreply import bundled
from gen.generator import Generator, Request
from gen.settings import Decoding, GeneratorSettings
from gen.tokenised import TokenisedPairs
from gen.training.start import new_generator
from runtime.folder import DESCRIPTION, VOCABULARIES, WEIGHTS, save_weights
from runtime.weights import quantised


def untrained(settings, pairs):
    return new_generator(settings, TokenisedPairs.of(pairs, settings))


def stored(pairs, folder, tokenizer="subwords"):
    model = untrained(GeneratorSettings(tokenizer=tokenizer, hidden_size=8), pairs)
    model.save_description(folder)
    save_weights(model.network.state_dict(), folder)
    return model


@pytest.mark.parametrize("tokenizer", ["characters", "subwords", "words"])
def test_a_loaded_model_replies_as_the_saved_one(toy_pairs, tmp_path, tokenizer):
    model, loaded = stored(toy_pairs, tmp_path, tokenizer), Generator.load(tmp_path, device="cpu")
    requests = [Request(pair.post, pair.emotion) for pair in toy_pairs[:6]]
    how = Decoding(search="sample")
    assert loaded.reply(requests, how) == model.reply(requests, how)


@pytest.mark.parametrize("name", [DESCRIPTION, VOCABULARIES, WEIGHTS, "subwords.model"])
@pytest.mark.parametrize("damage", ["missing", "cut", "empty"])
def test_a_damaged_folder_is_refused(toy_pairs, tmp_path, name, damage):
    stored(toy_pairs, tmp_path)
    path = tmp_path / name
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:-9] if damage == "cut" else b"")
    with pytest.raises(InputError, match=tmp_path.name):
        Generator.load(tmp_path)


def test_weights_stored_in_int8_load_to_within_half_a_step(toy_pairs, tmp_path):
    weights = stored(toy_pairs, tmp_path).network.state_dict()
    size = (tmp_path / WEIGHTS).stat().st_size
    save_weights(quantised(weights), tmp_path)
    assert (tmp_path / WEIGHTS).stat().st_size < size / 2
    for name, loaded in Generator.load(tmp_path).network.state_dict().items():
        assert (loaded - weights[name]).abs().max() <= weights[name].abs().max() / 253


def test_weights_that_are_half_zeroed_are_refused(toy_pairs, tmp_path):
    stored(toy_pairs, tmp_path)
    content = (tmp_path / WEIGHTS).read_bytes()
    (tmp_path / WEIGHTS).write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))
    with pytest.raises(InputError, match="checksum"):
        Generator.load(tmp_path)


def test_weights_without_a_checksum_load_unless_they_hold_nan(toy_pairs, tmp_path):
    weights = stored(toy_pairs, tmp_path).network.state_dict()
    save_file(weights, tmp_path / WEIGHTS)
    assert Generator.load(tmp_path).emotions
    weights["output_bias"][5] = float("nan")
    save_file(weights, tmp_path / WEIGHTS)
    with pytest.raises(InputError, match="NaN"):
        Generator.load(tmp_path)


def test_a_reranker_outside_the_folder_is_not_followed(toy_pairs, tmp_path):
    stored(toy_pairs, folder := tmp_path / "model")
    (folder / "critic").symlink_to(bundled.GENERATOR / "critic")
    with pytest.raises(InputError, match="link out of its folder"):
        Generator.load(folder)


def test_a_generator_is_not_taken_for_a_classifier(toy_pairs, tmp_path):
    stored(toy_pairs, tmp_path)
    with pytest.raises(InputError, match="holds a generator"):
        Classifier.load(tmp_path)


def test_a_newer_format_is_refused_by_name(toy_pairs, tmp_path):
    stored(toy_pairs, tmp_path)
    description = json.loads((tmp_path / DESCRIPTION).read_bytes())
    (tmp_path / DESCRIPTION).write_text(json.dumps(description | {"format": 99}))
    with pytest.raises(InputError, match="format 99"):
        Generator.load(tmp_path)


@pytest.mark.parametrize(
    "changes",
    [{"hidden_size": 10_000}, {"embedding_size": 10**12}, {"layers": 10**9}, {"hops": 10**9}],
    ids=str,
)
def test_settings_cannot_ask_for_more_than_the_folder_holds(toy_pairs, tmp_path, changes):
    stored(toy_pairs, tmp_path)
    description = json.loads((tmp_path / DESCRIPTION).read_bytes())
    description["settings"] |= changes
    (tmp_path / DESCRIPTION).write_text(json.dumps(description))
    with pytest.raises(InputError, match=r"more weights than it holds|allocate|below 100"):
        Generator.load(tmp_path)


@pytest.mark.parametrize("name", [DESCRIPTION, VOCABULARIES, WEIGHTS, "subwords.model"])
def test_a_link_out_of_the_folder_is_not_followed(toy_pairs, tmp_path, name):
    stored(toy_pairs, folder := tmp_path / "model")
    (folder / name).symlink_to((folder / name).rename(tmp_path / name))
    with pytest.raises(InputError, match="link out of its folder"):
        Generator.load(folder)


def test_a_pickle_in_place_of_the_weights_is_not_run(toy_pairs, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    stored(toy_pairs, tmp_path)
    (tmp_path / WEIGHTS).write_bytes(pickle.dumps(Trap()) + bytes(10**6))
    with pytest.raises(InputError, match="not a whole model"):
        Generator.load(tmp_path)
    assert not (tmp_path / "sprung").exists()
