"""Copying tokens from the post, after CopyNet (Gu et al., 2016).

Each position in the post has a logit, in one softmax with the vocabulary's. Two things keep a
copied word whole: the decoder reads the post's states at the token that it has just written, and
the position after that token gets a bonus, which its own state decides.

Shapes: B rows, S post tokens, T reply tokens, E embedding and H hidden width.
"""

from typing import NamedTuple

from torch import Tensor, nn
from torch.nn.functional import pad

from corpora.text.vocabulary import END
from gen.models.softmax import MASKED, Copies
from runtime.nn.linear import Linear


class CopySource(NamedTuple):
    """What the pointer reads, computed once for each post."""

    tokens: Tensor  # [B, S]
    keys: Tensor  # [B, S, E]
    values: Tensor  # [B, S, E]
    logits: Tensor  # [B, S]
    bonuses: Tensor  # [B, S]

    def select(self, rows: Tensor) -> "CopySource":
        return CopySource(*(part.index_select(0, rows) for part in self))


class Pointer(nn.Module):
    def __init__(self, hidden_size: int, embedding_size: int) -> None:
        super().__init__()
        self._sizes = [embedding_size, embedding_size, 1, 1]
        self.parts = Linear(hidden_size, sum(self._sizes))

    def prepare(self, posts: Tensor, states: Tensor) -> CopySource:
        keys, values, logits, bonuses = self.parts(states).split(self._sizes, dim=2)
        logits = logits[..., 0].masked_fill(posts <= END, MASKED)  # the special tokens
        return CopySource(posts, keys, values, logits, bonuses[..., 0])


def selective_read(written: Tensor, source: CopySource) -> Tensor:
    """[B, T] to [B, T, E]: the mean value of the positions that hold each token, or 0."""
    matches = _matches(written, source).to(source.values.dtype)
    return matches / matches.sum(2, keepdim=True).clamp(min=1) @ source.values


def copies(features: Tensor, written: Tensor, source: CopySource) -> Copies:
    """For the `features` [B x T, E] that follow the tokens `written` [B, T]."""
    follows = pad(_matches(written, source)[..., :-1], (1, 0))
    logits = features.unflatten(0, written.shape) @ source.keys.mT
    logits = logits.float() + source.logits[:, None] + follows * source.bonuses[:, None]
    return Copies(logits.flatten(0, 1), source.tokens.repeat_interleave(written.shape[1], dim=0))


def _matches(written: Tensor, source: CopySource) -> Tensor:
    """[B, T, S]"""
    return (written[..., None] == source.tokens[:, None]) & (written[..., None] > END)
