import json

import pytest

from classify.classifier import Classifier
from corpora.errors import InputError
from gen.generator import Generator, Request
from gen.settings import Decoding, GeneratorSettings
from runtime.folder import DESCRIPTION, VOCABULARIES, WEIGHTS, save_weights


def stored(pairs, folder, tokenizer="subwords"):
    model = Generator.untrained(GeneratorSettings(tokenizer=tokenizer, hidden_size=8), pairs)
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
