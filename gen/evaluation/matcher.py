"""A learned guess at which post a reply answers. No generator sees it.

Its score is the dot product of two CNN encodings, plus learned credit for each character
and pair of characters that the reply shares with the post.

Shapes: R replies, P posts, T and S their tokens.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import comb
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, softplus

from classify.models.encoders import CNNEncoder
from corpora.batching.batches import sorted_batches
from corpora.batching.sequences import Sequences
from corpora.records import Pair
from corpora.splits import stable_hash
from corpora.text.vocabulary import END, PAD
from runtime.device import device_of
from runtime.folder import StoredModel
from runtime.settings import ModelSettings

CHOICES = 10

_MOST_RIVALS = 200
_LONGEST = 140  # tokens
_BATCH = 256


class MatcherNetwork(nn.Module):
    def __init__(self, settings: ModelSettings, tokens: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.embedding = nn.Embedding(tokens, settings.embedding_size)
        self.encoder = CNNEncoder(settings)
        self.as_reply = nn.Linear(settings.hidden_size, settings.embedding_size)
        self.as_post = nn.Linear(settings.hidden_size, settings.embedding_size)
        self.credit = nn.Linear(settings.embedding_size, 3)  # alone, first of a pair, second
        self.overlap_weight = nn.Parameter(torch.tensor(2.0))

    def forward(self, replies: Tensor, posts: Tensor) -> Tensor:
        """[R, T] and [P, S] to [R, P]."""
        meaning = self.as_reply(self._read(replies)) @ self.as_post(self._read(posts)).T
        return meaning.float() + self.overlap_weight * self._overlap(replies, posts).log1p()

    def _read(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.encoder(self.embedding(tokens), tokens != PAD))

    def _overlap(self, replies: Tensor, posts: Tensor) -> Tensor:
        alone, first, second = self.credit(self.embedding(replies)).float().unbind(2)
        credits = softplus(torch.cat([alone, first[:, :-1] + second[:, 1:]], dim=1))
        wanted, offered = self._grams(replies), self._grams(posts)
        grams, places = wanted.unique(return_inverse=True)
        rows = torch.searchsorted(grams, offered).clamp(max=len(grams) - 1)
        found = (grams[rows] == offered) & (offered != PAD)
        held = credits.new_zeros(len(grams), len(posts))  # 1 where a post holds a reply's gram
        held[rows[found], found.nonzero()[:, 0]] = 1
        return embedding_bag(places, held, mode="sum", per_sample_weights=credits)

    def _grams(self, tokens: Tensor) -> Tensor:
        """A number for each token and each pair of neighbours, or PAD if one is special."""
        tokens = tokens * (tokens > END)
        left, right = tokens[:, :-1], tokens[:, 1:]
        pairs = (left * self.embedding.num_embeddings + right) * (left * right > 0)
        return torch.cat([tokens, pairs], dim=1)


class Matcher(StoredModel[ModelSettings, MatcherNetwork]):
    kind = "matcher"
    settings_type = ModelSettings

    def _build(self) -> MatcherNetwork:
        return MatcherNetwork(self.settings, len(self.vocabularies["text"]))

    def encode(self, texts: Iterable[str]) -> Sequences:
        vocabulary = self.vocabularies["text"]
        return Sequences.of([vocabulary.encode(self.tokenizer.split(t)[:_LONGEST]) for t in texts])

    @torch.no_grad()
    def relevance(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """For each normalised pair, the chance that its reply picks its post out of ten.

        The other nine are drawn from these pairs' posts. With fewer than ten posts it is NaN.
        """
        posts = sorted({pair.post for pair in pairs}, key=stable_hash)
        chances = np.full(len(pairs), np.nan)
        if len(posts) < CHOICES:
            return chances
        numbers = {post: number for number, post in enumerate(posts)}
        own = np.array([numbers[pair.post] for pair in pairs])
        rivals = np.arange(min(len(posts), _MOST_RIVALS))
        encoded, replies = self.encode(posts), self.encode(pair.reply for pair in pairs)
        device = device_of(self.network)
        for rows in sorted_batches(replies.lengths, _BATCH):
            columns = np.union1d(rivals, own[rows])
            given = replies.padded(rows).to(device), encoded.padded(columns).to(device)
            scores = self.network(*given).cpu().numpy()
            right = scores[np.arange(len(rows)), columns.searchsorted(own[rows])]
            beaten = (scores[:, rivals] < right[:, None]).sum(1)
            others = len(rivals) - (own[rows] < len(rivals))
            chances[rows] = comb(beaten, CHOICES - 1) / comb(others, CHOICES - 1)
        return chances
