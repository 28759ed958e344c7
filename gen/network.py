"""Babbling (Yuan, Zhao and Cong, NLPCC 2017): a GRU Seq2Seq that is told the reply's emotion.

- Each layer's last state in the encoder starts that layer of the decoder.
- The emotion's vector e joins attention, the decoder's input and its output.
- Learning to Start predicts the first word from the encoder's last state, so no start symbol is
  read. In the paper that word ignores e; `start_sees_emotion` departs from it.
- The paper leaves the output function open. Here it is one tanh layer on [y; s; c; e].
- The paper names no dropout, but had five times the data that we train on.
- Copying, word roles, the two-way encoder, the shared table and ECM's memories are not in it.

Shapes: B rows, S post tokens, T reply tokens, E embedding, M emotion and H hidden width.
"""

from collections.abc import Mapping, Sized
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from corpora.vocabulary import END, PAD, START
from corpora.word_roles import ROLES
from gen import pointer
from gen.attention import MultiHopAttention, Source
from gen.ecm import ExternalMemory, InternalMemory
from gen.prompts import NO_EMOTION, Prompts
from gen.settings import GeneratorSettings
from gen.softmax import Prediction, log_uniform_law
from runtime.device import lowered
from runtime.recurrent import StackedGRU


class State(NamedTuple):
    hidden: list[Tensor]  # for each layer, [B, H]
    emotion: Tensor  # [B, M]
    memory: Tensor  # [B, M]: ECM's internal memory, or [B, 0]
    source: Source | None
    places: pointer.Places | None

    def select(self, rows: Tensor) -> "State":
        return State(
            [layer[rows] for layer in self.hidden],
            self.emotion[rows],
            self.memory[rows],
            self.source and Source(*(part.index_select(0, rows) for part in self.source)),
            self.places and pointer.Places(*(part.index_select(0, rows) for part in self.places)),
        )


class Forced(NamedTuple):
    predictions: list[tuple[Prediction, Tensor]]
    """Beside their targets: for the replies' first words, and then for the rest."""
    penalty: Tensor
    """The summed losses that training adds to the words' own, and that perplexity leaves out."""


class Babbling(nn.Module):
    def __init__(
        self, settings: GeneratorSettings, *, post_tokens: int, reply_tokens: int, emotions: int
    ) -> None:
        super().__init__()
        self.settings = settings
        word, hidden, emotion = settings.embedding_size, settings.hidden_size, settings.emotion_size
        context = hidden if settings.hops else 0
        features = word if settings.shared_table else hidden
        # The full softmax touches every row, and a shared table may start from pretrained vectors.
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
        self.encoder = StackedGRU(word, hidden, settings.layers, two_way=settings.two_way)
        if settings.hops:
            self.attention = MultiHopAttention(hidden, emotion, settings.hops)
        inputs = word + context + emotion * (1 + settings.internal_memory)
        sizes = [inputs] + [hidden] * (settings.layers - 1)
        self.decoder = nn.ModuleList(nn.GRUCell(size, hidden) for size in sizes)
        self.readout = nn.Linear(inputs + hidden, features)
        if settings.learn_to_start:
            self.opener = nn.Linear(hidden + emotion * settings.start_sees_emotion, word)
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
        prior = log_uniform_law(reply_tokens).log()
        self.output_bias = nn.Parameter(prior - prior.mean())
        if settings.learn_to_start:
            self.opener_bias = nn.Parameter(prior - prior.mean())

    @classmethod
    def sized(
        cls, settings: GeneratorSettings, vocabularies: Mapping[str, Sized], emotions: Sized
    ) -> Self:
        replies = vocabularies["reply"]
        posts = replies if settings.shared_table else vocabularies["post"]
        return cls(
            settings, post_tokens=len(posts), reply_tokens=len(replies), emotions=len(emotions)
        )

    def start(self, prompts: Prompts) -> tuple[Prediction, State]:
        """Read the posts, and predict the first words."""
        return self._open(self._encode(prompts))

    def step(self, tokens: Tensor, state: State) -> tuple[Prediction, State]:
        """Read one word of each reply [B], and predict the next."""
        return self._continue(tokens[:, None], state)[:2]

    def forward(self, prompts: Prompts, replies: Tensor) -> Forced:
        encoded = self._encode(prompts)
        first, state = self._open(encoded)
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
            logits, labels = self.post_emotion_head(encoded.hidden[-1]), prompts.post_emotions - 1
            penalty += weight * cross_entropy(logits, labels, ignore_index=-1, reduction="sum")
        return Forced(predictions, penalty)

    def read(self, prompts: Prompts, replies: Tensor, answered: Tensor) -> Tensor:
        """The features after each token of `replies`, which answer those rows of the prompts."""
        prediction, *_ = self._continue(replies, self._encode(prompts).select(answered))
        return prediction.features.unflatten(0, replies.shape)

    def _encode(self, prompts: Prompts) -> State:
        settings, padding = self.settings, prompts.posts == PAD
        table = self.reply_embedding if settings.shared_table else self.post_embedding
        words = table(prompts.posts)
        if settings.word_roles:
            words = words + self.role_embedding(prompts.roles)
        if settings.post_emotion:
            words = words + self.post_emotion_embedding(prompts.post_emotions)[:, None]
        states, hidden = self.encoder(self.dropout(words), (~padding).sum(1))

        def for_emotions(table: nn.Module) -> Tensor:
            given = prompts.emotions[:, None] != NO_EMOTION
            return lowered(table(prompts.emotions.clamp(min=0)) * given)

        emotion = for_emotions(self.emotion_embedding)
        return State(
            hidden,
            emotion,
            for_emotions(self.internal_memory.full) if settings.internal_memory else emotion[:, :0],
            self.attention.prepare(states, emotion, padding) if settings.hops else None,
            self.pointer.prepare(prompts.posts, states) if settings.copy else None,
        )

    def _open(self, state: State) -> tuple[Prediction, State]:
        start = torch.full((len(state.emotion), 1), START, device=state.emotion.device)
        if not self.settings.learn_to_start:
            return self._continue(start, state)[:2]
        summary = state.hidden[-1]
        if self.settings.start_sees_emotion:
            summary = torch.cat([summary, state.emotion], dim=1)
        features = self.opener(self.dropout(summary)).tanh()
        copies = state.places and pointer.copies(features, start, state.places)
        return Prediction(features, self.reply_embedding, self.opener_bias, copies), state

    def _continue(self, tokens: Tensor, state: State) -> tuple[Prediction, State, Tensor]:
        """Read `tokens` [B, T], and predict the word after each: [B x T].

        Last comes the internal memory after each step, [B, T, M].
        """
        settings, hidden, memory = self.settings, list(state.hidden), state.memory
        words = self.dropout(self.reply_embedding(tokens))
        if state.places:
            words = words + pointer.reading(tokens, state.places)
        outputs, memories = [], []
        for word in lowered(words).unbind(1):
            parts = [word, self.attention(hidden[-1], state.source)[0]] if state.source else [word]
            if settings.internal_memory:
                parts.append(self.internal_memory.read(memory, [*parts, hidden[-1]]))
            below = inputs = torch.cat([*parts, state.emotion], dim=1)
            for layer, cell in enumerate(self.decoder):
                below = hidden[layer] = lowered(cell(below, hidden[layer]))
            if settings.internal_memory:
                memory = self.internal_memory.write(memory, below)
            outputs.append(torch.cat([inputs, below], dim=1))
            memories.append(memory)
        features = self.dropout(self.readout(torch.stack(outputs, dim=1).flatten(0, 1)).tanh())
        prediction = Prediction(
            features,
            self.reply_embedding if settings.shared_table else self.output,
            self.output_bias,
            state.places and pointer.copies(features, tokens, state.places),
            self.external_memory(features) if settings.lexicon else None,
        )
        return prediction, state._replace(hidden=hidden, memory=memory), torch.stack(memories, 1)
