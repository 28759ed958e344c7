"""A trained generator: normalised posts and emotions in, replies out."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from corpora.batches import Indices, Sequences, sorted_batches
from corpora.emotions import choose_emotion, in_order
from corpora.errors import InputError
from corpora.records import Pair
from corpora.tokenizers import learn_tokenizer
from corpora.vocabulary import Vocabulary
from gen import rules
from gen.network import Babbling, Prompts
from gen.obscenity import obscene_phrases, without_phrases
from gen.search import Found, Rule, beam_search, sample
from gen.settings import BATCH_SIZE, Decoding, GeneratorSettings
from runtime.device import device_of
from runtime.folder import StoredModel


class Request(NamedTuple):
    post: str
    emotion: str | None
    post_emotion: str | None = None


class EncodedRequests(NamedTuple):
    posts: Sequences
    emotions: Indices
    post_emotions: Indices

    def batch(self, rows: Indices, device: torch.device) -> Prompts:
        return Prompts(
            self.posts.padded(rows).to(device),
            torch.from_numpy(self.emotions[rows]).to(device),
            torch.from_numpy(self.post_emotions[rows]).to(device),
        )


class BabblingDecoder:
    """The network at work on one batch, as search sees it."""

    def __init__(self, network: Babbling, prompts: Prompts) -> None:
        self._network = network
        self._prompts = prompts

    def start(self) -> Tensor:
        prediction, self._state = self._network.start(self._prompts)
        return prediction.logits().log_softmax(1)

    def step(self, tokens: Tensor) -> Tensor:
        prediction, self._state = self._network.step(tokens, self._state)
        return prediction.logits().log_softmax(1)

    def reorder(self, rows: Tensor) -> None:
        self._state = self._state.select(rows)


class Generator(StoredModel[GeneratorSettings, Babbling]):
    kind = "generator"
    settings_type = GeneratorSettings

    @classmethod
    def untrained(cls, settings: GeneratorSettings, pairs: Sequence[Pair]) -> Self:
        """A new generator with the tokens and emotions of these training pairs."""
        sides = {
            "post": list(dict.fromkeys(pair.post for pair in pairs)),
            "reply": [pair.reply for pair in pairs],
        }
        texts = list(dict.fromkeys(sides["post"] + sides["reply"]))
        tokenizer = learn_tokenizer(settings.tokenizer, texts, subwords=settings.subwords)
        vocabularies = {
            side: Vocabulary.count(
                map(tokenizer.split, texts), min_count=settings.min_count, limit=settings.max_vocab
            )
            for side, texts in sides.items()
        }
        if not "".join(vocabularies["reply"].tokens).strip():
            raise InputError(f"no word is in {settings.min_count} replies; lower --min-count")
        return cls(settings, in_order(pair.emotion for pair in pairs), tokenizer, vocabularies)

    def _build(self) -> Babbling:
        return Babbling(
            self.settings,
            post_tokens=len(self.vocabularies["post"]),
            reply_tokens=len(self.vocabularies["reply"]),
            emotions=len(self.emotions),
        )

    def encode(self, requests: Sequence[Request]) -> EncodedRequests:
        vocabulary, length = self.vocabularies["post"], self.settings.max_post_length
        posts = {
            post: vocabulary.encode(self.tokenizer.split(post)[:length])
            for post in {request.post for request in requests}
        }
        asked = {
            label: self.emotions.index(choose_emotion(label, self.emotions))
            for label in {request.emotion for request in requests}
        }
        known = {name: number for number, name in enumerate(self.emotions, 1)}
        return EncodedRequests(
            Sequences([posts[request.post] for request in requests]),
            np.array([asked[request.emotion] for request in requests]),
            np.array([known.get(request.post_emotion or "", 0) for request in requests]),
        )

    @torch.no_grad()
    def reply(
        self, requests: Sequence[Request], decoding: Decoding, *, batch_size: int = BATCH_SIZE
    ) -> list[str]:
        """A reply to each request, in order. It does not depend on the other requests."""
        encoded, replies = self.encode(requests), [""] * len(requests)
        for rows in sorted_batches(encoded.posts.lengths, batch_size):
            decoder = BabblingDecoder(self.network, encoded.batch(rows, device_of(self.network)))
            found = self._search(decoder, [requests[row] for row in rows], decoding)
            for row, tokens in zip(rows, found.tokens.tolist(), strict=True):
                replies[row] = self.vocabularies["reply"].decode(tokens).strip()
        return replies

    def _search(self, decoder: BabblingDecoder, requests: list[Request], how: Decoding) -> Found:
        limits = [*self._bans, rules.fewer_repeats(how.repeat_penalty)]
        if how.clean:
            limits.append(self._no_obscenity)
        length = self.settings.max_reply_length
        if how.search == "beam":
            return beam_search(
                decoder, limits, max_length=length, beam=how.beam, length_penalty=how.length_penalty
            )
        draws = _draws(requests, how.seed, length + 1).to(device_of(self.network))
        return sample(decoder, limits, draws, temperature=how.temperature, top_k=how.top_k)

    @cached_property
    def _bans(self) -> list[Rule]:
        vocabulary, device = self.vocabularies["reply"], device_of(self.network)
        return [
            rules.no_special_tokens,
            rules.no_empty_reply(vocabulary, device),
            rules.no_loops(vocabulary, device),
        ]

    @cached_property
    def _no_obscenity(self) -> Rule:
        vocabulary, device = self.vocabularies["reply"], device_of(self.network)
        return without_phrases(obscene_phrases(), vocabulary, device)


def _draws(requests: Sequence[Request], seed: int, count: int) -> Tensor:
    """[requests, count] uniform numbers, which depend only on the seed, post and emotion."""
    keys = (f"{seed}\n{request.post}\n{request.emotion}".encode() for request in requests)
    noise = b"".join(hashlib.shake_128(key).digest(2 * count) for key in keys)
    return torch.from_numpy(np.frombuffer(noise, "<u2").reshape(-1, count) / 2**16).float()
