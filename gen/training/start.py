"""The generator that a run starts from: its tokens, emotions and first weights."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor

from corpora.emotions import OTHER, in_order
from corpora.errors import InputError
from corpora.text.normalise import normalise
from gen.generator import Generator
from gen.models.babbling import Babbling
from gen.models.ecm import induce_lexicon
from gen.settings import GeneratorSettings
from gen.tokenised import TokenisedPairs
from runtime.bert import load_bert
from runtime.embeddings.initialise import initialise_embedding, reduce_dimensions
from runtime.embeddings.pretrained import pretrained_vectors
from runtime.tokens import build_vocabulary

_EMBEDDING_STD = 0.15  # of pretrained vectors


def new_generator(
    settings: GeneratorSettings, pairs: TokenisedPairs, *, vectors: str | None = None
) -> Generator:
    """With the tokens and emotions of these training pairs.

    Its token embeddings start from the file or model that `vectors` names, if any.
    """
    sides = {"post": pairs.requests.posts.counts(), "reply": pairs.replies.counts()}
    if settings.shared_table:
        sides = {"reply": sides["post"] + sides["reply"]}
    if settings.pretrained:
        sides["reply"] += Counter(_characters_of(settings.pretrained))
    vocabularies = {side: build_vocabulary(settings, counts) for side, counts in sides.items()}
    if not "".join(vocabularies["reply"].tokens).strip():
        raise InputError(f"no word is in {settings.min_count} replies; lower --min-count")
    model = Generator(settings, in_order(pairs.requests.emotions), pairs.tokenizer, vocabularies)
    if isinstance(model.network, Babbling) and settings.lexicon:
        model.network.external_memory.lexicon = _lexicon(model, pairs)
    if vectors:
        _start_from(vectors, model)
    return model


def _characters_of(bert: str) -> list[str]:
    """Those that it knows and a normalised text can hold, so that a small corpus limits nothing."""
    single = (token for token in load_bert(bert).tokens if len(token) == 1)
    return [token for token in single if token in normalise(f"啊{token}")]


def _start_from(source: str, model: Generator) -> None:
    for side, vocabulary in model.vocabularies.items():
        embedding = getattr(model.network, f"{side}_embedding")
        vectors = pretrained_vectors(source, vocabulary.spellings)
        vectors = reduce_dimensions(vectors, embedding.embedding_dim)
        initialise_embedding(embedding, vectors, std=_EMBEDDING_STD)


def _lexicon(model: Generator, pairs: TokenisedPairs) -> Tensor:
    vocabulary = model.vocabularies["reply"]
    replies = pairs.replies.texts.translated(vocabulary.encode(pairs.replies.tokens))
    asked = model.encode(pairs.requests).emotions.repeat(replies.lengths)
    counts = torch.zeros(len(model.emotions), len(vocabulary), dtype=torch.long)
    np.add.at(counts.numpy(), (asked, replies.ids), 1)
    emotional = [row for row, emotion in enumerate(model.emotions) if emotion != OTHER]
    return induce_lexicon(counts, model.settings.lexicon, emotional)
