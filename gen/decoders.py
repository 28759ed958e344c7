"""The network at work on one batch, as search sees it. Shapes: R rows, V vocabulary."""

from collections.abc import Sequence

import torch
from torch import Tensor

from gen.network import Babbling
from gen.prompts import Prompts
from gen.search import Decoder

_MOST_PUSH = 3.0  # nats; a token that a blind decoder all but rules out would otherwise always win


class BabblingDecoder:
    def __init__(self, network: Babbling, prompts: Prompts) -> None:
        self._network = network
        self._prompts = prompts

    def start(self) -> Tensor:
        prediction, self._state = self._network.start(self._prompts)
        return prediction.log_probabilities()

    def step(self, tokens: Tensor) -> Tensor:
        prediction, self._state = self._network.step(tokens, self._state)
        return prediction.log_probabilities()

    def reorder(self, rows: Tensor) -> None:
        self._state = self._state.select(rows)


class Guided:
    """Classifier-free guidance: favours the tokens that a decoder blind to something would not.

    Each blind decoder comes with a weight. At 1 it has no effect, and above 1 the thing that it
    cannot see counts for more.
    """

    def __init__(self, seeing: Decoder, blind: Sequence[tuple[Decoder, float]]) -> None:
        self._decoders = [seeing, *(decoder for decoder, _ in blind)]
        self._weights = [weight for _, weight in blind]

    def start(self) -> Tensor:
        return self._mix(*(decoder.start() for decoder in self._decoders))

    def step(self, tokens: Tensor) -> Tensor:
        return self._mix(*(decoder.step(tokens) for decoder in self._decoders))

    def reorder(self, rows: Tensor) -> None:
        for decoder in self._decoders:
            decoder.reorder(rows)

    def _mix(self, seeing: Tensor, *blind: Tensor) -> Tensor:
        pushes = [torch.sub(seeing, scores, out=scores).clamp_(max=_MOST_PUSH) for scores in blind]
        for push, weight in zip(pushes, self._weights, strict=True):
            seeing.add_(push, alpha=weight - 1)
        return seeing.log_softmax(1)


def guided(network: Babbling, prompts: Prompts, *, strength: float, focus: float) -> Decoder:
    views = [(prompts.without_emotions(), strength), (prompts.without_posts(), focus)]
    blind = [(BabblingDecoder(network, view), weight) for view, weight in views if weight != 1]
    plain = BabblingDecoder(network, prompts)
    return Guided(plain, blind) if blind else plain
