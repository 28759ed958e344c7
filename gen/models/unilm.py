"""A pretrained BERT as the generator, in one stack (UniLM; Dong et al., 2019).

- The post is read both ways, and a reply reads the post and its own past. So the post's keys and
  values serve all its replies, and a batch reads each different post once.
- UniLM predicts masked tokens. Here each position predicts the next, which learns from every token.
- BERT's own head gives the logits, in one softmax with a pointer into the post.
- Only the top layers learn, through adapters. The emotion's vector joins the reply just below them,
  so that no gradient has to pass through the others.

Shapes: B rows, P different posts, S post tokens, T reply tokens, N real tokens, H hidden width.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from corpora.text.vocabulary import PAD, START, Vocabulary
from gen.inputs import NO_EMOTION, Batch
from gen.models import pointer
from gen.models.softmax import Copies, Prediction, TeacherForced
from gen.models.transformer import (
    BertLayer,
    Cache,
    Sharing,
    flatten,
    pretrained_linear,
    pretrained_norm,
    unflatten,
)
from gen.settings import GeneratorSettings
from runtime.bert import Bert
from runtime.nn.lora import FrozenEmbedding
from runtime.weights import checksum

_BERT_SPECIALS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")  # in the order of ours
_POINTER_SIZE = 128
_EMOTION_STD = 0.3


class State(NamedTuple):
    posts: list[Cache]  # for each layer, of the P posts
    post_mask: Tensor  # [P, S], false at padding
    post_of: Tensor  # [B]
    replies: Sequence[Cache | None]  # for each layer, of the B replies so far
    emotion: Tensor  # [B, H]
    copy_source: pointer.CopySource  # of the P posts

    def select(self, rows: Tensor) -> "State":
        return self._replace(
            post_of=self.post_of[rows],
            replies=[cache and cache.select(rows) for cache in self.replies],
            emotion=self.emotion.index_select(0, rows),
        )


class UniLM(nn.Module):
    def __init__(
        self, settings: GeneratorSettings, bert: Bert, vocabulary: Vocabulary, emotions: int
    ) -> None:
        super().__init__()
        self.settings = settings
        weights, rank = bert.weights, settings.adapter_rank
        self._base = checksum({k: w for k, w in weights.items() if k.startswith("cls.")})
        self._frozen = max(bert.layers - settings.tuned_layers, 0)

        pieces = [_pieces(token, bert) for token in (*_BERT_SPECIALS, *vocabulary.tokens)]
        self.embedding = FrozenEmbedding(
            _means(weights["embeddings.word_embeddings.weight"], pieces)
        )
        self.positions = FrozenEmbedding(weights["embeddings.position_embeddings.weight"])
        self.segments = FrozenEmbedding(weights["embeddings.token_type_embeddings.weight"])
        self.embedding_norm = pretrained_norm(weights, "embeddings.LayerNorm").requires_grad_(False)
        self.layers = nn.ModuleList(
            BertLayer(
                weights,
                f"encoder.layer.{number}",
                heads=bert.heads,
                rank=0 if number < self._frozen else rank,
                dropout=settings.dropout,
            )
            for number in range(bert.layers)
        )
        self.head = pretrained_linear(weights, "cls.predictions.transform.dense", rank=rank)
        self.head_norm = pretrained_norm(weights, "cls.predictions.transform.LayerNorm")
        biases = _means(weights["cls.predictions.bias"][:, None], pieces)
        self.output_bias = nn.Parameter(biases[:, 0])

        self.feature_size = size = self.embedding.weight.shape[1]
        self.emotion_embedding = nn.Embedding(emotions, size)
        nn.init.normal_(self.emotion_embedding.weight, std=_EMOTION_STD)
        self.pointer_input = nn.Linear(size, _POINTER_SIZE)
        self.pointer = pointer.Pointer(_POINTER_SIZE, size)
        for parameter in self.pointer.parameters():
            nn.init.zeros_(parameter)

    def get_extra_state(self) -> Tensor:
        """Saved with the adapters, which would give noise over any other BERT."""
        return torch.tensor([int(self._base, 16)])

    def set_extra_state(self, state: Tensor) -> None:
        if not state.cpu().equal(self.get_extra_state()):
            raise ValueError(f"it was trained over another {self.settings.pretrained}")

    def start(self, batch: Batch) -> tuple[Prediction, State]:
        """Read the posts, and predict the first tokens."""
        return self.step(torch.full_like(batch.emotions, START), self._encode(batch))

    def step(self, tokens: Tensor, state: State) -> tuple[Prediction, State]:
        """Read one token of each reply [B], and predict the next."""
        tokens = tokens[:, None]
        return self._continue(tokens, torch.ones_like(tokens, dtype=torch.bool), state)

    def forward(self, batch: Batch, replies: Tensor) -> TeacherForced:
        prediction = self._teacher_forced(replies, self._encode(batch))
        targets = replies[replies != PAD]
        return TeacherForced([(prediction, targets)], self.output_bias.new_zeros(()))

    def read(self, batch: Batch, replies: Tensor, answered: Tensor) -> Tensor:
        """The features that predict each token of `replies`, which answer those rows."""
        prediction = self._teacher_forced(replies, self._encode(batch).select(answered))
        return unflatten(prediction.features, replies != PAD)

    def _teacher_forced(self, replies: Tensor, state: State) -> Prediction:
        inputs = pad(replies[:, :-1], (1, 0), value=START)
        return self._continue(inputs, replies != PAD, state)[0]

    def _encode(self, batch: Batch) -> State:
        posts, post_of = batch.posts.unique(dim=0, return_inverse=True)
        posts = pad(posts, (1, 0), value=START)
        mask = posts != PAD
        states, caches = self._embed(posts, mask, first_position=0, segment=0), []
        for layer in self.layers:
            states, cache = cast(BertLayer, layer).read_prefix(states, mask)
            caches.append(cache)
        source = self.pointer.prepare(posts, unflatten(self.pointer_input(states), mask))
        # A position's logit starts as its token's own, so the pointer has a share to learn from.
        source = source._replace(keys=source.keys + self.embedding(posts))
        given = batch.emotions[:, None] != NO_EMOTION
        emotion = self.emotion_embedding(batch.emotions.clamp(min=0)) * given
        return State(caches, mask, post_of, [None] * len(caches), emotion, source)

    def _continue(self, tokens: Tensor, mask: Tensor, state: State) -> tuple[Prediction, State]:
        """Read `tokens` [B, T], and predict what follows each of the N that `mask` keeps."""
        sharing = Sharing.of(state.post_of, state.post_mask)
        source = state.copy_source.select(state.post_of)
        written = state.replies[0].keys.shape[2] if state.replies[0] else 0
        position = sharing.visible.sum(1, keepdim=True) + written
        states = self._embed(tokens, mask, first_position=position, segment=1)
        conditions = state.emotion[:, None] + pointer.selective_read(tokens, source)
        caches = []
        for number, layer in enumerate(self.layers):
            if number == self._frozen:
                states = states + flatten(conditions, mask)
            states, cache = layer(states, mask, state.replies[number], state.posts[number], sharing)
            caches.append(cache)

        features = self.head_norm(gelu(self.head(states)))
        copies = pointer.copies(unflatten(features, mask).flatten(0, 1), tokens, source)
        copies = Copies(*(part[mask.flatten()] for part in copies))
        prediction = Prediction(features, self.embedding, self.output_bias, copies)
        return prediction, state._replace(replies=caches)

    def _embed(
        self, tokens: Tensor, mask: Tensor, *, first_position: Tensor | int, segment: int
    ) -> Tensor:
        positions = first_position + torch.arange(tokens.shape[1], device=tokens.device)
        positions = positions.clamp(max=len(self.positions.weight) - 1)
        vectors = self.embedding(tokens) + self.positions(positions) + self.segments.weight[segment]
        return self.embedding_norm(vectors[mask])


def _pieces(token: str, bert: Bert) -> list[int]:
    """BERT's id for the token, or else those for its characters, as of an emoticon."""
    pieces = [token] if token in bert.tokens else list(token)
    return [bert.tokens.get(piece, bert.tokens["[UNK]"]) for piece in pieces]


def _means(matrix: Tensor, pieces: Sequence[list[int]]) -> Tensor:
    ids = torch.tensor([index for each in pieces for index in each])
    sizes = torch.tensor(list(map(len, pieces)))
    return nn.functional.embedding_bag(ids, matrix, sizes.cumsum(0) - sizes)
