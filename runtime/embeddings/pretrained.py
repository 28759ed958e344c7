"""Token vectors from elsewhere: a GloVe or word2vec file, or a pretrained model's embedding."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from corpora.errors import InputError
from runtime.embeddings.initialise import Vectors
from runtime.hub import download


def pretrained_vectors(source: str, tokens: Sequence[str]) -> Vectors:
    """[tokens, width], with 0 for a token that the source lacks."""
    found = (
        _from_file(Path(source), tokens) if Path(source).is_file() else _from_model(source, tokens)
    )
    if not found:
        raise InputError(f"{source} has none of the training texts' tokens; check its language")
    zero = np.zeros_like(next(iter(found.values())))
    return np.stack([found.get(token, zero) for token in tokens])


def _from_file(path: Path, tokens: Sequence[str]) -> dict[str, Vectors]:
    """Our tokens are lower case. Of a word's casings, the first in the file is the commonest."""
    wanted, found = set(tokens), {}
    entries = _binary_entries if ".bin" in path.suffixes else _text_entries
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            for word, numbers in entries(stream):
                if (token := word.decode(errors="replace").lower()) in wanted:
                    wanted.remove(token)
                    found[token] = np.array(numbers, np.float32)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(
            f"{path} is not a whole GloVe or word2vec file; a binary one must be named .bin"
        ) from None
    return found


def _text_entries(
    stream: IO[bytes] | gzip.GzipFile,
) -> Iterator[tuple[bytes, list[bytes] | Vectors]]:
    first = stream.readline()
    word, *numbers = first.split()
    header = word.isdigit() and len(numbers) == 1  # word2vec's count and width
    width = int(numbers[0]) if header else len(numbers)
    for line in filter(bytes.strip, chain([] if header else [first], stream)):
        word, *numbers = line.rsplit(None, width)  # a few of GloVe's words hold spaces
        if len(numbers) != width or not width:
            raise ValueError
        yield word, numbers


def _binary_entries(
    stream: IO[bytes] | gzip.GzipFile,
) -> Iterator[tuple[bytes, list[bytes] | Vectors]]:
    count, width = map(int, stream.readline().split())
    for _ in range(count):
        word = bytearray()
        while (letter := stream.read(1)) not in (b" ", b""):
            word += letter
        yield bytes(word.strip()), np.frombuffer(stream.read(4 * width), "<f4", width)


def _from_model(name: str, tokens: Sequence[str]) -> dict[str, Vectors]:
    """A token's vector is the mean of its pieces' rows in the model's embedding."""
    tokenizer, model = download(name)
    vectors = model.get_input_embeddings().weight.detach()
    pieces = tokenizer([f" {token}" for token in tokens], add_special_tokens=False)["input_ids"]
    return {
        token: vectors[ids].mean(0).numpy()
        for token, ids in zip(tokens, pieces, strict=True)
        if ids and tokenizer.unk_token_id not in ids
    }
