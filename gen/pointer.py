"""Copying tokens from the post, after CopyNet (Gu et al., 2016).

Each place in the post has a logit, in one softmax with the vocabulary's. Two things keep a copied
word whole: the decoder reads the post's states at the token that it has just written, and the place
after that token gets a bonus, which the place's own state decides.

Shapes: B rows, S post tokens, T reply tokens, E embedding and H hidden width.
"""

from typing import NamedTuple

from torch import Tensor, nn
from torch.nn.functional import pad

from corpora.vocabulary import END
from gen.softmax import NEVER, Copies
from runtime.layers import Linear


class Places(NamedTuple):
    """What the pointer reads, computed once for each post."""

    tokens: Tensor  # [B, S]
    keys: Tensor  # [B, S, E]
    readings: Tensor  # [B, S, E]
    logits: Tensor  # [B, S]
    bonuses: Tensor  # [B, S]


class Pointer(nn.Module):
    def __init__(self, hidden_size: int, embedding_size: int) -> None:
        super().__init__()
        self._sizes = [embedding_size, embedding_size, 1, 1]
        self.parts = Linear(hidden_size, sum(self._sizes))

    def prepare(self, posts: Tensor, states: Tensor) -> Places:
        keys, readings, logits, bonuses = self.parts(states).split(self._sizes, dim=2)
        logits = logits[..., 0].masked_fill(posts <= END, NEVER)  # the special tokens
        return Places(posts, keys, readings, logits, bonuses[..., 0])


def reading(written: Tensor, places: Places) -> Tensor:
    """[B, T] to [B, T, E]: the mean reading of the places that hold each token, or 0."""
    found = _found(written, places).to(places.readings.dtype)
    return found / found.sum(2, keepdim=True).clamp(min=1) @ places.readings


def copies(features: Tensor, written: Tensor, places: Places) -> Copies:
    """For the `features` [B x T, E] that follow the tokens `written` [B, T]."""
    follows = pad(_found(written, places)[..., :-1], (1, 0))
    logits = features.unflatten(0, written.shape) @ places.keys.mT
    logits = logits.float() + places.logits[:, None] + follows * places.bonuses[:, None]
    return Copies(logits.flatten(0, 1), places.tokens.repeat_interleave(written.shape[1], dim=0))


def _found(written: Tensor, places: Places) -> Tensor:
    """[B, T, S]"""
    return (written[..., None] == places.tokens[:, None]) & (written[..., None] > END)
