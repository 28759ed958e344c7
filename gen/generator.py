"""A trained generator: normalised posts and emotions in, replies out."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from corpora.batching.batches import sorted_batches
from corpora.emotions import choose_emotion
from corpora.errors import InputError
from corpora.text.normalise import letters
from corpora.text.vocabulary import Vocabulary
from corpora.text.word_roles import NO_ROLE
from corpora.transitions import Transitions
from gen.decoding import rules
from gen.decoding.guidance import guided
from gen.decoding.obscenity import NoPhrases, obscenities
from gen.decoding.reranker import Reranker
from gen.decoding.search import Hypotheses, Rule, beam_search, sample
from gen.inputs import Batch, EncodedRequests, Request
from gen.models.network import Network, build_network
from gen.settings import BATCH_SIZE, LONGEST_REPLY, RERANKER_FOLDER, Decoding, GeneratorSettings
from gen.tokenised import TokenisedRequests
from runtime.device import device_of
from runtime.folder import StoredModel, check_inside, refusing_damage
from runtime.settings import DeviceName

_DIVERSITY = 3.0  # or a beam's candidates would differ only in their last word


class Scored(NamedTuple):
    reply: str
    score: float
    """The search's own, or the reranker's if it chose. Higher is better."""


class Generator(StoredModel[GeneratorSettings, Network]):
    kind = "generator"
    settings_type = GeneratorSettings
    reranker: Reranker | None = None
    transitions = Transitions()

    @classmethod
    def load(cls, folder: str | Path, *, device: DeviceName = "auto") -> Self:
        model, inner = super().load(folder, device=device), Path(folder, RERANKER_FOLDER)
        with refusing_damage(Path(folder)):
            model.transitions = Transitions.load(Path(folder))
        if os.path.lexists(inner):
            check_inside(inner, Path(folder))
            model.reranker = Reranker.load(inner, device=device)
            if model.reranker.vocabularies["reply"].tokens != model.vocabularies["reply"].tokens:
                raise InputError(f"{inner} is another generator's reranker; move it away")
        return model

    def save_description(self, folder: Path) -> None:
        self.transitions.save(folder)
        super().save_description(folder)

    @property
    def reads_post_emotion(self) -> bool:
        return self.settings.post_emotion

    @property
    def _post_vocabulary(self) -> Vocabulary:
        return self.vocabularies["reply" if self.settings.shared_table else "post"]

    def _build(self) -> Network:
        return build_network(self.settings, self.vocabularies, self.emotions)

    def encode(self, requests: Sequence[Request] | TokenisedRequests) -> EncodedRequests:
        if not isinstance(requests, TokenisedRequests):
            requests = TokenisedRequests.of(requests, self.settings, self.tokenizer)
        posts = requests.posts.encoded(self._post_vocabulary, self.settings.max_post_length)
        asked = {
            label: self.emotions.index(choose_emotion(label, self.emotions))
            for label in set(requests.emotions)
        }
        known = {name: number for number, name in enumerate(self.emotions, 1)}
        return EncodedRequests(
            posts.take(requests.post_of),
            requests.roles.ended(NO_ROLE).take(requests.post_of),
            np.array([asked[label] for label in requests.emotions], np.int64),
            np.array([known.get(label or "", 0) for label in requests.post_emotions], np.int64),
        )

    def reply(
        self, requests: Sequence[Request], decoding: Decoding, *, batch_size: int = BATCH_SIZE
    ) -> list[str]:
        """A reply to each request, in order. It does not depend on the other requests."""
        return [each.reply for each in self.scored_replies(requests, decoding, batch_size)]

    @torch.inference_mode()
    def scored_replies(
        self, requests: Sequence[Request], decoding: Decoding, batch_size: int
    ) -> list[Scored]:
        decoding.guidance(self.settings)  # refused now, even if there is no request
        encoded, replies = self.encode(requests), [Scored("", 0)] * len(requests)
        decoding = decoding.resolved(self.settings, has_reranker=self.reranker is not None)
        for rows in sorted_batches(encoded.posts.lengths, batch_size):
            batch = encoded.batch(rows, device_of(self.network))
            found = self._search(batch, [requests[row] for row in rows], decoding)
            tokens, scores = (part.unflatten(0, (len(rows), -1)).tolist() for part in found)
            for row, its_tokens, its_scores in zip(rows, tokens, scores, strict=True):
                replies[row] = self._best(its_tokens, its_scores, requests[row].avoid)
        return replies

    def _best(self, tokens: list[list[int]], scores: list[float], avoid: frozenset[str]) -> Scored:
        texts = (self.vocabularies["reply"].decode(each).strip() for each in tokens)
        candidates = map(Scored, texts, scores)
        return max(candidates, key=lambda each: (letters(each.reply) not in avoid, each.score))

    def _search(self, batch: Batch, requests: list[Request], how: Decoding) -> Hypotheses:
        decoder = guided(self.network, batch, **how.guidance(self.settings))
        limits: list[Rule] = [*self._bans, partial(self._repeats.penalise, how.repeat_penalty)]
        if how.clean:
            limits.append(self._no_obscenity)
        length = min(self.settings.max_reply_length, LONGEST_REPLY)
        if how.search == "beam":
            return beam_search(
                decoder, limits, max_length=length, beam=how.beam, length_penalty=how.length_penalty
            )
        reranker = self.reranker if how.search == "auto" else None
        times = (how.candidates or self.settings.default_candidates) if reranker else 1
        if reranker and self.settings.beam_candidates:
            found = beam_search(
                decoder,
                limits,
                max_length=length,
                beam=times,
                length_penalty=0,
                keep=times,
                diversity=_DIVERSITY,
            )
        else:
            draws = _draws(requests, how.seed, times, length + 1).to(device_of(self.network))
            found = sample(decoder, limits, draws, temperature=how.temperature, top_k=how.top_k)
        return reranker.rescored(batch, found) if reranker else found

    @cached_property
    def _bans(self) -> list[Rule]:
        vocabulary, device = self.vocabularies["reply"], device_of(self.network)
        return [
            rules.no_special_tokens,
            rules.NoEmptyReply(vocabulary, device),
            rules.NoLoops(vocabulary, device),
        ]

    @cached_property
    def _repeats(self) -> rules.Repeats:
        return rules.Repeats(self.vocabularies["reply"], device_of(self.network))

    @cached_property
    def _no_obscenity(self) -> Rule:
        vocabulary, device = self.vocabularies["reply"], device_of(self.network)
        return NoPhrases(obscenities(), vocabulary, device)


def _draws(requests: Sequence[Request], seed: int, times: int, count: int) -> Tensor:
    """[requests x times, count] uniform numbers, decided by the seed, post and emotion."""
    keys = (f"{seed}\n{request.post}\n{request.emotion}".encode() for request in requests)
    noise = b"".join(hashlib.shake_128(key).digest(2 * times * count) for key in keys)
    return torch.from_numpy(np.frombuffer(noise, "<u2").reshape(-1, count) / 2**16).float()
