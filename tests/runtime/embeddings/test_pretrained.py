import gzip

import numpy as np
import pytest

from corpora.errors import InputError
from runtime.embeddings.initialise import reduce_dimensions
from runtime.embeddings.pretrained import pretrained_vectors

ROWS = {"Cat": [1, 2], "cat": [3, 4], "猫": [0.5, 32], "dog": [7, 8]}
TEXT = "".join(f"{word} {x} {y} \n" for word, (x, y) in ROWS.items()).encode()
BINARY = b"4 2\n" + b"".join(
    f"{word} ".encode() + np.array(row, "<f4").tobytes() + b"\n" for word, row in ROWS.items()
)
FILES = {
    "glove.txt": TEXT + b". . . 9 9\n\n",
    "word2vec.vec": b"4 2\n" + TEXT,
    "word2vec.bin": BINARY,
    "word2vec.bin.gz": gzip.compress(BINARY),
}


def read(folder, name, content):
    (folder / name).write_bytes(content)
    return pretrained_vectors(str(folder / name), ["猫", "bird", "cat"])


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_vectors(tmp_path, name):
    assert read(tmp_path, name, FILES[name]).tolist() == [[0.5, 32], [0, 0], [1, 2]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.bin", BINARY[:-6], "not a whole"),
        ("cut.txt", TEXT[:-4], "not a whole"),
        ("plain.txt.gz", TEXT, "not a whole"),
        ("corrupt.txt.gz", gzip.compress(TEXT)[:10] + b"\xff" * 30, "not a whole"),
        ("empty.txt", b"", "not a whole"),
        ("other.txt", b"chien 1 2\n", "none of the"),
    ],
)
def test_a_file_that_cannot_serve_is_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_reducing_dimensions_keeps_distances_that_fit_and_leaves_missing_rows_empty():
    vectors = np.array([[1, 5, 1], [0, 0, 0], [4, 5, 5], [7, 5, 9]], np.float32)
    np.testing.assert_allclose(abs(reduce_dimensions(vectors, 1)), [[5], [0], [0], [5]], atol=1e-5)
    with pytest.raises(InputError, match="3 at most"):
        reduce_dimensions(vectors, 4)


@pytest.mark.slow
def test_a_models_embedding_gives_a_word_the_mean_of_its_pieces(tmp_path):
    from transformers import BertConfig, BertModel

    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ncat\n##s\n")
    config = BertConfig(vocab_size=7, hidden_size=4, num_hidden_layers=1, num_attention_heads=1)
    model = BertModel(config)
    model.save_pretrained(tmp_path)
    table = model.get_input_embeddings().weight.detach().numpy()
    vectors = pretrained_vectors(str(tmp_path), ["", "cat", "cats", "dog"])
    np.testing.assert_allclose(vectors, [[0] * 4, table[5], table[5:].mean(0), [0] * 4])
