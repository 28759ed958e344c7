"""A trained generator: normalised posts and emotions in, replies out."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from corpora.batches import Sequences, sorted_batches
from corpora.emotions import OTHER, choose_emotion, in_order
from corpora.errors import InputError
from corpora.records import Pair
from corpora.tokenizers import learn_tokenizer
from corpora.vocabulary import Vocabulary
from corpora.word_roles import NO_ROLE, word_roles
from gen import rules
from gen.critic import FOLDER, Critic
from gen.decoders import Repeated, guided
from gen.ecm import induce_lexicon
from gen.network import Babbling
from gen.obscenity import obscenities, without_phrases
from gen.prompts import EncodedRequests, Prompts, Request
from gen.search import Rule, beam_search, sample
from gen.settings import BATCH_SIZE, LONGEST_REPLY, Decoding, GeneratorSettings
from runtime.device import device_of
from runtime.folder import StoredModel
from runtime.settings import DeviceName


class Generator(StoredModel[GeneratorSettings, Babbling]):
    kind = "generator"
    settings_type = GeneratorSettings
    critic: Critic | None = None

    @classmethod
    def load(cls, folder: str | Path, *, device: DeviceName = "auto") -> Self:
        model, inner = super().load(folder, device=device), Path(folder, FOLDER)
        if inner.exists():
            model.critic = Critic.load(inner, device=device)
            if model.critic.vocabularies["reply"].tokens != model.vocabularies["reply"].tokens:
                raise InputError(f"{inner} is another generator's critic; move it away")
        return model

    @classmethod
    def untrained(cls, settings: GeneratorSettings, pairs: Sequence[Pair]) -> Self:
        """A new generator with the tokens and emotions of these training pairs."""
        sides = {
            "post": list(dict.fromkeys(pair.post for pair in pairs)),
            "reply": [pair.reply for pair in pairs],
        }
        texts = list(dict.fromkeys(sides["post"] + sides["reply"]))
        tokenizer = learn_tokenizer(settings.tokenizer, texts, subwords=settings.subwords)
        if settings.shared_table:
            sides = {"reply": sides["post"] + sides["reply"]}
        vocabularies = {
            side: Vocabulary.count(
                map(tokenizer.split, texts), min_count=settings.min_count, limit=settings.max_vocab
            )
            for side, texts in sides.items()
        }
        if not "".join(vocabularies["reply"].tokens).strip():
            raise InputError(f"no word is in {settings.min_count} replies; lower --min-count")
        model = cls(settings, in_order(pair.emotion for pair in pairs), tokenizer, vocabularies)
        if settings.lexicon:
            model.network.external_memory.lexicon = model._lexicon(pairs)
        return model

    def _lexicon(self, pairs: Sequence[Pair]) -> Tensor:
        vocabulary, counts = self.vocabularies["reply"], []
        for emotion in self.emotions:
            replies = (self.tokenizer.split(p.reply) for p in pairs if p.emotion == emotion)
            ids = vocabulary.encode(token for tokens in replies for token in tokens)
            counts.append(torch.tensor(ids).bincount(minlength=len(vocabulary)))
        emotional = [row for row, emotion in enumerate(self.emotions) if emotion != OTHER]
        return induce_lexicon(torch.stack(counts), self.settings.lexicon, emotional)

    @property
    def reads_post_emotion(self) -> bool:
        return self.settings.post_emotion

    @property
    def _post_vocabulary(self) -> Vocabulary:
        return self.vocabularies["reply" if self.settings.shared_table else "post"]

    def _build(self) -> Babbling:
        return Babbling.sized(self.settings, self.vocabularies, self.emotions)

    def encode(self, requests: Sequence[Request]) -> EncodedRequests:
        posts, roles = {}, {}
        for post in {request.post for request in requests}:
            tokens = self.tokenizer.split(post)[: self.settings.max_post_length]
            posts[post] = self._post_vocabulary.encode(tokens)
            roles[post] = [*word_roles(tokens), NO_ROLE] if self.settings.word_roles else [NO_ROLE]
        asked = {
            label: self.emotions.index(choose_emotion(label, self.emotions))
            for label in {request.emotion for request in requests}
        }
        known = {name: number for number, name in enumerate(self.emotions, 1)}
        return EncodedRequests(
            Sequences([posts[request.post] for request in requests]),
            Sequences([roles[request.post] for request in requests]),
            np.array([asked[request.emotion] for request in requests]),
            np.array([known.get(request.post_emotion or "", 0) for request in requests]),
        )

    @torch.no_grad()
    def reply(
        self, requests: Sequence[Request], decoding: Decoding, *, batch_size: int = BATCH_SIZE
    ) -> list[str]:
        """A reply to each request, in order. It does not depend on the other requests."""
        encoded, replies = self.encode(requests), [""] * len(requests)
        decoding = decoding.settled(has_critic=self.critic is not None)
        for rows in sorted_batches(encoded.posts.lengths, batch_size):
            prompts = encoded.batch(rows, device_of(self.network))
            found = self._search(prompts, [requests[row] for row in rows], decoding)
            for row, tokens in zip(rows, found.tolist(), strict=True):
                replies[row] = self.vocabularies["reply"].decode(tokens).strip()
        return replies

    def _search(self, prompts: Prompts, requests: list[Request], how: Decoding) -> Tensor:
        decoder = guided(self.network, prompts, **how.guidance(self.settings))
        limits = [*self._bans, rules.fewer_repeats(how.repeat_penalty)]
        if how.clean:
            limits.append(self._no_obscenity)
        length = min(self.settings.max_reply_length, LONGEST_REPLY)
        if how.search == "beam":
            return beam_search(
                decoder, limits, max_length=length, beam=how.beam, length_penalty=how.length_penalty
            ).tokens
        times = how.candidates if how.search == "auto" else 1
        draws = _draws(requests, how.seed, times, length + 1).to(device_of(self.network))
        found = sample(
            Repeated(decoder, times), limits, draws, temperature=how.temperature, top_k=how.top_k
        )
        return self.critic.choose(prompts, found) if self.critic and times > 1 else found.tokens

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
        return without_phrases(obscenities(), vocabulary, device)


def _draws(requests: Sequence[Request], seed: int, times: int, count: int) -> Tensor:
    """[requests x times, count] uniform numbers, decided by the seed, post and emotion."""
    keys = (f"{seed}\n{request.post}\n{request.emotion}".encode() for request in requests)
    noise = b"".join(hashlib.shake_128(key).digest(2 * times * count) for key in keys)
    return torch.from_numpy(np.frombuffer(noise, "<u2").reshape(-1, count) / 2**16).float()
