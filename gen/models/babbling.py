"""Babbling (Yuan, Zhao and Cong, NLPCC 2017): a GRU Seq2Seq that is told the reply's emotion.

- Each layer's last state in the encoder starts that layer of the decoder.
- The emotion's vector e joins attention, the decoder's input and its output.
- Learning to Start predicts the first word from the encoder's last state, so no start symbol is
  read. In the paper that word ignores e; `start_sees_emotion` departs from it.
- The paper leaves the output function open. Here it is one tanh layer on [y; s; c; e].
- The paper names no dropout, but had five times the data that we train on.
- Copying, word roles, a bidirectional encoder, tied embeddings and ECM's memories are not in it.

Shapes: B rows, S post tokens, T reply tokens, E embedding, M emotion and H hidden width.
"""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from corpora.text.vocabulary import END, PAD, START
from corpora.text.word_roles import ROLES
from gen.inputs import NO_EMOTION, Batch
from gen.models import pointer
from gen.models.attention import MultiHopAttention, Source
from gen.models.ecm import ExternalMemory, InternalMemory
from gen.models.softmax import Prediction, TeacherForced, log_uniform
from gen.settings import GeneratorSettings
from runtime.device import to_autocast_dtype
from runtime.nn.gru import GRUCell, StackedGRU
from runtime.nn.linear import Linear

_Recurred = tuple[Tensor, list[Tensor], Tensor]
"""What the output layer reads, each layer's last state, and the memory after each step."""


class State(NamedTuple):
    hidden: list[Tensor]  # for each layer, [B, H]
    emotion: Tensor  # [B, M]
    memory: Tensor  # [B, M]: ECM's internal memory, or [B, 0]
    source: Source | None
    copy_source: pointer.CopySource | None

    def select(self, rows: Tensor) -> "State":
        return State(
            [layer.index_select(0, rows) for layer in self.hidden],
            self.emotion.index_select(0, rows),
            self.memory.index_select(0, rows),
            self.source and Source(*(part.index_select(0, rows) for part in self.source)),
            self.copy_source and self.copy_source.select(rows),
        )


class Babbling(nn.Module):
    def __init__(
        self, settings: GeneratorSettings, *, post_tokens: int, reply_tokens: int, emotions: int
    ) -> None:
        super().__init__()
        self.settings = settings
        word, hidden, emotion = settings.embedding_size, settings.hidden_size, settings.emotion_size
        context = hidden if settings.hops else 0
        self.feature_size = features = word if settings.shared_table else hidden
        # The full softmax touches every row, and tied embeddings may start from pretrained vectors.
        sparse = settings.samples > 0 and not settings.shared_table

        self.dropout = nn.Dropout(settings.dropout)
        self.reply_embedding = nn.Embedding(reply_tokens, word, sparse=sparse)
        self.emotion_embedding = nn.Embedding(emotions, emotion)
        if not settings.shared_table:
            self.post_embedding = nn.Embedding(post_tokens, word, sparse=True)
            self.output = nn.Embedding(reply_tokens, features, sparse=sparse)
        if settings.word_roles:
            self.role_embedding = nn.Embedding(ROLES, word)
        if settings.post_emotion:
            self.post_emotion_embedding = nn.Embedding(1 + emotions, word)
        if settings.post_emotion_loss:
            self.post_emotion_head = nn.Linear(hidden, emotions)
        self.encoder = StackedGRU(word, hidden, settings.layers, bidirectional=settings.two_way)
        if settings.hops:
            self.attention = MultiHopAttention(hidden, emotion, settings.hops)
        memory = emotion if settings.internal_memory else 0
        inputs = word + context + memory + emotion
        first_layer = inputs - context if settings.attend_after else inputs
        sizes = [first_layer] + [hidden] * (settings.layers - 1)
        self.decoder = nn.ModuleList(GRUCell(size, hidden) for size in sizes)
        self.readout = Linear(inputs + hidden, features)
        if settings.learn_to_start:
            self.opener = Linear(hidden + emotion if settings.start_sees_emotion else hidden, word)
        if settings.copy:
            self.pointer = pointer.Pointer(hidden, word)
        if settings.internal_memory:
            self.internal_memory = InternalMemory(emotions, emotion, word + context, hidden)
        if settings.lexicon:
            self.external_memory = ExternalMemory(reply_tokens, features)
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -0.1, 0.1)
        # The paper starts these near 0 too. Training then learns the words' frequencies by
        # saturating the GRUs, and the post no longer gets through.
        prior = log_uniform(reply_tokens).log()
        self.output_bias = nn.Parameter(prior - prior.mean())
        if settings.learn_to_start:
            self.opener_bias = nn.Parameter(prior - prior.mean())

    def start(self, batch: Batch) -> tuple[Prediction, State]:
        """Read the posts, and predict the first words."""
        return self._first_word(self._encode(batch))

    def step(self, tokens: Tensor, state: State) -> tuple[Prediction, State]:
        """Read one word of each reply [B], and predict the next."""
        return self._continue(tokens[:, None], state)[:2]

    def forward(self, batch: Batch, replies: Tensor) -> TeacherForced:
        encoded = self._encode(batch)
        first, state = self._first_word(encoded)
        predictions, penalty = [(first, replies[:, 0])], first.features.new_zeros(()).float()
        if replies.shape[1] > 1:
            rest, _, memories = self._continue(replies[:, :-1], state)
            predictions.append((rest, replies[:, 1:].flatten()))
            if self.settings.internal_memory:
                penalty += memories[replies[:, 1:] == END].norm(dim=1).sum()
        for prediction, targets in predictions:
            if prediction.gate:
                penalty += prediction.gate.loss(targets)
        if weight := self.settings.post_emotion_loss:
            logits, labels = self.post_emotion_head(encoded.hidden[-1]), batch.post_emotions - 1
            penalty += weight * cross_entropy(logits, labels, ignore_index=-1, reduction="sum")
        return TeacherForced(predictions, penalty)

    def read(self, batch: Batch, replies: Tensor, answered: Tensor) -> Tensor:
        """The features after each token of `replies`, which answer those rows of the batch."""
        prediction, *_ = self._continue(replies, self._encode(batch).select(answered))
        return prediction.features.unflatten(0, replies.shape)

    def _encode(self, batch: Batch) -> State:
        settings, padding = self.settings, batch.posts == PAD
        embedding = self.reply_embedding if settings.shared_table else self.post_embedding
        words = embedding(batch.posts)
        if settings.word_roles:
            words = words + self.role_embedding(batch.roles)
        if settings.post_emotion:
            words = words + self.post_emotion_embedding(batch.post_emotions)[:, None]
        states, hidden = self.encoder(self.dropout(words), (~padding).sum(1))

        def for_emotions(embedding: nn.Module) -> Tensor:
            given = batch.emotions[:, None] != NO_EMOTION
            return to_autocast_dtype(embedding(batch.emotions.clamp(min=0)) * given)

        emotion = for_emotions(self.emotion_embedding)
        return State(
            hidden,
            emotion,
            for_emotions(self.internal_memory.full) if settings.internal_memory else emotion[:, :0],
            self.attention.prepare(states, emotion, padding) if settings.hops else None,
            self.pointer.prepare(batch.posts, states) if settings.copy else None,
        )

    def _first_word(self, state: State) -> tuple[Prediction, State]:
        start = torch.full((len(state.emotion), 1), START, device=state.emotion.device)
        if not self.settings.learn_to_start:
            return self._continue(start, state)[:2]
        summary = state.hidden[-1]
        if self.settings.start_sees_emotion:
            summary = torch.cat([summary, state.emotion], dim=1)
        features = self.opener(self.dropout(summary)).tanh()
        copies = state.copy_source and pointer.copies(features, start, state.copy_source)
        return Prediction(features, self.reply_embedding, self.opener_bias, copies), state

    def _continue(self, tokens: Tensor, state: State) -> tuple[Prediction, State, Tensor]:
        """Read `tokens` [B, T], and predict the word after each: [B x T].

        Last comes the internal memory after each step, [B, T, M].
        """
        settings = self.settings
        words = self.dropout(self.reply_embedding(tokens))
        if state.copy_source:
            words = words + pointer.selective_read(tokens, state.copy_source)
        words, emotions = (
            to_autocast_dtype(words),
            state.emotion[:, None].expand(-1, tokens.shape[1], -1),
        )
        step_by_step = settings.internal_memory or (state.source and not settings.attend_after)
        recur = self._step_by_step if step_by_step else self._all_at_once
        outputs, hidden, memories = recur(words, emotions, state)
        features = self.dropout(self.readout(outputs.flatten(0, 1)).tanh())
        prediction = Prediction(
            features,
            self.reply_embedding if settings.shared_table else self.output,
            self.output_bias,
            state.copy_source and pointer.copies(features, tokens, state.copy_source),
            self.external_memory(features) if settings.lexicon else None,
        )
        return prediction, state._replace(hidden=hidden, memory=memories[:, -1]), memories

    def _step_by_step(self, words: Tensor, emotions: Tensor, state: State) -> _Recurred:
        """The paper's order: the last state chooses the context, which the GRU then reads."""
        hidden, memory, outputs, memories = state.hidden, state.memory, [], []
        for word, emotion in zip(words.split(1, dim=1), emotions.split(1, dim=1), strict=True):
            top = hidden[-1][:, None]
            parts = [word, self._attend(top, state.source)] if state.source else [word]
            if self.settings.internal_memory:
                parts.append(self.internal_memory.read(memory[:, None], [*parts, top]))
            inputs = torch.cat([*parts, emotion], dim=2)
            top, hidden = self._decode(inputs, hidden)
            if self.settings.internal_memory:
                memory = self.internal_memory.write(memory, hidden[-1])
            outputs.append(torch.cat([inputs, top], dim=2))
            memories.append(memory)
        return torch.cat(outputs, dim=1), hidden, torch.stack(memories, dim=1)

    def _all_at_once(self, words: Tensor, emotions: Tensor, state: State) -> _Recurred:
        """The GRU reads no context, so every step can attend in one call after it."""
        tops, hidden = self._decode(torch.cat([words, emotions], dim=2), state.hidden)
        contexts = [self._attend(tops, state.source)] if state.source else []
        return torch.cat([words, *contexts, emotions, tops], dim=2), hidden, emotions[..., :0]

    def _decode(self, inputs: Tensor, hidden: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """The top layer's states [B, T, H], and each layer's last."""
        last = []
        for layer, state in zip(self.decoder, hidden, strict=True):
            inputs = cast(GRUCell, layer).read(inputs, state)
            last.append(inputs[:, -1])
        return inputs, last

    def _attend(self, queries: Tensor, source: Source) -> Tensor:
        return self.attention(queries, source)[0]
