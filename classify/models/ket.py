"""KET, the Knowledge-Enriched Transformer (Zhong, Wang and Miao, EMNLP 2019).

The paper weighs a turn's concepts, and reads the turn, afresh for each of the six responses that
have it as context. We do so once, in the context in which it was spoken: half the work.
Layers normalise their input and not their output, which needs no warm-up.

Shapes: N utterances, T tokens, P tokens in all without padding, L tokens of context,
E embedding and H hidden width.
"""

from collections import deque
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool1d, pad
from torch.nn.utils.rnn import pad_sequence

from classify.models.encoders import max_pool
from classify.models.graph_attention import Attended, ConceptAttention, weighted_concepts
from classify.models.network import Network, by_length
from classify.settings import KET_HEADS, ClassifierSettings
from corpora.text.vocabulary import PAD

_POOLED_SPANS = (2, 3)


class KET(Network):
    def __init__(self, settings: ClassifierSettings, *, tokens: int, emotions: int) -> None:
        super().__init__(settings, tokens)
        size = settings.hidden_size
        self.window = settings.window if settings.context == "ket" else 0
        self.graph = ConceptAttention(tokens)
        self.enrich = nn.Linear(2 * settings.embedding_size, size)
        self.positions = nn.Parameter(torch.randn(settings.max_length + 1, size) * 0.02)
        self.encoder, self.decoder = (
            layer(size, KET_HEADS, size, dropout=0, batch_first=True, norm_first=True)
            for layer in (nn.TransformerEncoderLayer, nn.TransformerDecoderLayer)
        )
        self.silence = nn.Parameter(torch.zeros(1, size))  # all that a first turn attends to
        self._add_head(emotions)

    def read(self, tokens: Tensor, turns: Tensor, perturbation: Tensor | float = 0.0) -> Tensor:
        enriched, _ = self._enriched(self._drop_tokens(tokens), turns, perturbation)
        return self._respond(enriched, enriched, tokens != PAD, turns)

    def stream(self) -> Callable[[Tensor], Tensor]:
        history: deque[Tensor] = deque(maxlen=2 * self.window + 1)  # the context, and its context

        def step(tokens: Tensor) -> Tensor:
            history.append(tokens[0])
            padded = pad_sequence(list(history), batch_first=True, padding_value=PAD)
            return self.read(padded, torch.arange(len(history), device=tokens.device))[-1:]

        return step

    @torch.enable_grad()
    def attributions(self, tokens: Tensor, turns: Tensor) -> tuple[Attended, Tensor]:
        """Each edge, and what it adds to its own turn's verdict: attention times gradient."""
        enriched, attended = self._enriched(tokens, turns)
        features = self._respond(enriched, enriched.detach(), tokens != PAD, turns)
        verdicts = self.logits(features).log_softmax(1).max(1).values
        (gradient,) = torch.autograd.grad(verdicts.sum(), attended.attention)
        return attended, gradient * attended.attention.detach()

    def _enriched(
        self, tokens: Tensor, turns: Tensor, perturbation: Tensor | float = 0.0
    ) -> tuple[Tensor, Attended]:
        """[N, T, H]: each token together with its weighted concepts."""
        mask = tokens != PAD
        vectors = self.embedding(tokens) + perturbation
        rows, places = mask.nonzero(as_tuple=True)
        contexts = self._sum_over_windows(_pooled(vectors, mask), turns)
        attended = self.graph.attend(tokens[mask], rows, contexts, self.embedding)
        both = torch.cat([vectors[mask], weighted_concepts(attended, self.embedding)], dim=1)
        flat = self.enrich(self.dropout(both)) + self.positions.index_select(0, places)
        return flat.new_zeros(*tokens.shape, flat.shape[1]).index_put((mask,), flat), attended

    def _sum_over_windows(self, sentences: Tensor, turns: Tensor) -> Tensor:
        """Only its direction counts, so the sum does for the paper's mean."""
        earlier = [
            sentences.roll(back, 0) * (turns >= back)[:, None] for back in range(1, self.window + 1)
        ]
        return sentences + sum(earlier)

    def _respond(self, responses: Tensor, spoken: Tensor, mask: Tensor, turns: Tensor) -> Tensor:
        """Each response [N, T, H] attends to itself, and then to what was `spoken` before it."""
        states = torch.cat([self.silence, self._attend_within(spoken, mask)[mask]])  # [1 + P, H]
        # Turns lie end to end, so a turn's context is one run of the states before it.
        lengths = mask.sum(1)
        starts = lengths.cumsum(0) - lengths
        oldest = torch.arange(len(turns), device=turns.device) - turns.clamp(max=self.window)
        firsts = starts[oldest]
        sizes = starts - firsts + 1

        def respond(rows: Tensor, width: int) -> Tensor:
            slots = torch.arange(width, device=rows.device)
            context_mask = slots < sizes[rows, None]  # [rows, L], with the silence first
            places = (firsts[rows, None] + slots) * (context_mask & (slots > 0))
            context = states.index_select(0, places.flatten()).unflatten(0, places.shape)
            longest = int(lengths[rows].max())
            response_mask = mask[rows, :longest]
            decoded = self.decoder(
                responses[rows, :longest],
                self._attend_within(context, context_mask),
                tgt_key_padding_mask=~response_mask,
                memory_key_padding_mask=~context_mask,
            )
            return max_pool(decoded, response_mask)

        return by_length(respond, sizes)

    def _attend_within(self, states: Tensor, mask: Tensor) -> Tensor:
        """One layer reads each utterance, and then each context as a whole."""
        return self.encoder(states, src_key_padding_mask=~mask)


def _pooled(vectors: Tensor, mask: Tensor) -> Tensor:
    """[N, E]: the mean token, plus the mean of the maxima of each two and three tokens."""
    hidden = vectors.masked_fill(~mask[..., None], -torch.inf).transpose(1, 2)
    maxima = sum(max_pool1d(pad(hidden, (0, n - 1), value=-torch.inf), n, 1) for n in _POOLED_SPANS)
    return (hidden + maxima).where(mask[:, None], 0).sum(2) / mask.sum(1, keepdim=True)
