"""What a generator is asked, from texts down to tensors. Shapes: B rows, S post tokens."""

from typing import NamedTuple

import torch
from torch import Tensor

from corpora.batching.sequences import Indices, Sequences
from corpora.text.vocabulary import END, PAD
from corpora.text.word_roles import NO_ROLE

NO_EMOTION = -1


class Request(NamedTuple):
    post: str
    emotion: str | None
    post_emotion: str | None = None
    avoid: frozenset[str] = frozenset()
    """The `letters` of replies for a reranker to pass over, if it has another."""


class Batch(NamedTuple):
    posts: Tensor  # [B, S]
    roles: Tensor  # [B, S]
    emotions: Tensor  # [B]
    post_emotions: Tensor  # [B]: an emotion's index plus 1, or 0 where it is not known

    def without_emotions(self, rows: Tensor | slice = slice(None)) -> "Batch":
        emotions = self.emotions.clone()
        emotions[rows] = NO_EMOTION
        return self._replace(emotions=emotions)

    def without_posts(self, rows: Tensor | slice = slice(None)) -> "Batch":
        posts, roles, post_emotions = map(torch.clone, (self.posts, self.roles, self.post_emotions))
        posts[rows], roles[rows], post_emotions[rows] = PAD, NO_ROLE, 0
        posts[rows, 0] = END
        width = int((posts != PAD).sum(1).max())
        return Batch(posts[:, :width], roles[:, :width], self.emotions, post_emotions)


class EncodedRequests(NamedTuple):
    posts: Sequences
    roles: Sequences
    emotions: Indices
    post_emotions: Indices

    def batch(self, rows: Indices, device: torch.device) -> Batch:
        return Batch(
            self.posts.padded(rows).to(device),
            self.roles.padded(rows).to(device),
            torch.from_numpy(self.emotions[rows]).to(device),
            torch.from_numpy(self.post_emotions[rows]).to(device),
        )
