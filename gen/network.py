"""Babbling (Yuan, Zhao and Cong, NLPCC 2017): a GRU Seq2Seq that is told the reply's emotion.

- The encoder reads left to right, and each layer's last state starts that layer of the decoder.
- The emotion's vector e joins attention, the decoder's input and its output.
- Learning to Start predicts the first word from the encoder's last state, so no start symbol is
  read. In the paper that word ignores e; `start_sees_emotion` departs from it.
- The paper leaves the output function open. Here it is one tanh layer on [y; s; c; e].
- The paper names no dropout, but had five times the data that we train on.

Shapes: B rows, S post tokens, T reply tokens, E embedding, M emotion and H hidden width.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from corpora.vocabulary import PAD, START
from gen.attention import MultiHopAttention, Source
from gen.settings import GeneratorSettings
from gen.softmax import Prediction, log_uniform_law
from runtime.device import lowered
from runtime.recurrent import StackedGRU


class Prompts(NamedTuple):
    posts: Tensor  # [B, S]
    emotions: Tensor  # [B]
    post_emotions: Tensor  # [B]: an emotion's index plus 1, or 0 where it is not known


class State(NamedTuple):
    hidden: list[Tensor]  # for each layer, [B, H]
    emotion: Tensor  # [B, M]
    source: Source | None

    def select(self, rows: Tensor) -> "State":
        source = self.source and Source(*(part.index_select(0, rows) for part in self.source))
        return State([layer[rows] for layer in self.hidden], self.emotion[rows], source)


class Babbling(nn.Module):
    def __init__(
        self, settings: GeneratorSettings, *, post_tokens: int, reply_tokens: int, emotions: int
    ) -> None:
        super().__init__()
        self.settings = settings
        word, hidden, emotion = settings.embedding_size, settings.hidden_size, settings.emotion_size
        context = hidden if settings.hops else 0
        sparse = settings.samples > 0  # the full softmax touches every row

        self.dropout = nn.Dropout(settings.dropout)
        self.post_embedding = nn.Embedding(post_tokens, word, sparse=True)
        self.reply_embedding = nn.Embedding(reply_tokens, word, sparse=sparse)
        self.emotion_embedding = nn.Embedding(emotions, emotion)
        if settings.post_emotion:
            self.post_emotion_embedding = nn.Embedding(1 + emotions, word)
        self.encoder = StackedGRU(word, hidden, settings.layers)
        if settings.hops:
            self.attention = MultiHopAttention(hidden, emotion, settings.hops)
        inputs = [word + context + emotion] + [hidden] * (settings.layers - 1)
        self.decoder = nn.ModuleList(nn.GRUCell(size, hidden) for size in inputs)
        self.readout = nn.Linear(inputs[0] + hidden, hidden)
        self.output = nn.Embedding(reply_tokens, hidden, sparse=sparse)
        if settings.learn_to_start:
            self.opener = nn.Linear(hidden + emotion * settings.start_sees_emotion, word)
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -0.1, 0.1)
        # The paper starts these near 0 too. Training then learns the words' frequencies by
        # saturating the GRUs, and the post no longer gets through.
        prior = log_uniform_law(reply_tokens).log()
        self.output_bias = nn.Parameter(prior - prior.mean())
        if settings.learn_to_start:
            self.opener_bias = nn.Parameter(prior - prior.mean())

    def start(self, prompts: Prompts) -> tuple[Prediction, State]:
        """Read the posts, and predict the first words."""
        state = self._encode(prompts)
        if not self.settings.learn_to_start:
            return self.step(torch.full_like(prompts.emotions, START), state)
        summary = state.hidden[-1]
        if self.settings.start_sees_emotion:
            summary = torch.cat([summary, state.emotion], dim=1)
        features = self.opener(self.dropout(summary)).tanh()
        return Prediction(features, self.reply_embedding, self.opener_bias), state

    def step(self, tokens: Tensor, state: State) -> tuple[Prediction, State]:
        """Read one word of each reply [B], and predict the next."""
        return self._continue(tokens[:, None], state)

    def forward(self, prompts: Prompts, replies: Tensor) -> list[tuple[Prediction, Tensor]]:
        """Predictions beside their targets: for the first words of `replies`, then for the rest."""
        first, state = self.start(prompts)
        predictions = [(first, replies[:, 0])]
        if replies.shape[1] > 1:
            rest, _ = self._continue(replies[:, :-1], state)
            predictions.append((rest, replies[:, 1:].T.flatten()))
        return predictions

    def _encode(self, prompts: Prompts) -> State:
        padding = prompts.posts == PAD
        words = self.post_embedding(prompts.posts)
        if self.settings.post_emotion:
            words = words + self.post_emotion_embedding(prompts.post_emotions)[:, None]
        states, hidden = self.encoder(self.dropout(words), (~padding).sum(1))
        emotion = lowered(self.emotion_embedding(prompts.emotions))
        source = self.attention.prepare(states, emotion, padding) if self.settings.hops else None
        return State(hidden, emotion, source)

    def _continue(self, tokens: Tensor, state: State) -> tuple[Prediction, State]:
        """Read `tokens` [B, T], and predict the word after each, step by step: [T x B]."""
        hidden, emotion, source = list(state.hidden), state.emotion, state.source
        outputs = []
        for word in lowered(self.dropout(self.reply_embedding(tokens.T))):
            context = [self.attention(hidden[-1], source)[0]] if source else []
            below = inputs = torch.cat([word, *context, emotion], dim=1)
            for layer, cell in enumerate(self.decoder):
                below = hidden[layer] = lowered(cell(below, hidden[layer]))
            outputs.append(torch.cat([inputs, below], dim=1))
        features = self.dropout(self.readout(torch.cat(outputs)).tanh())
        return Prediction(features, self.output, self.output_bias), state._replace(hidden=hidden)
