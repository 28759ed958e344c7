"""The network at work on one batch, as search sees it, with or without guidance."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor

from gen.decoding.search import Decoder
from gen.inputs import Batch
from gen.models.network import Network

_MAX_LOG_RATIO = 3.0  # or a token that an unconditional decoder all but rules out would always win


class NetworkDecoder:
    def __init__(self, network: Network, batch: Batch) -> None:
        self._network = network
        self._batch = batch
        self._state: Any = None  # of that network's own kind

    def start(self) -> Tensor:
        prediction, self._state = self._network.start(self._batch)
        return prediction.log_probabilities()

    def step(self, tokens: Tensor) -> Tensor:
        prediction, self._state = self._network.step(tokens, self._state)
        return prediction.log_probabilities()

    def reorder(self, rows: Tensor) -> None:
        self._state = self._state.select(rows)


class Guided:
    """Classifier-free guidance: favours the tokens that an unconditional decoder would not.

    Each of those lacks one condition, and comes with a guidance scale. At 1 it has no effect, and
    above 1 that condition counts for more.
    """

    def __init__(
        self, conditional: Decoder, unconditional: Sequence[tuple[Decoder, float]]
    ) -> None:
        self._decoders = [conditional, *(decoder for decoder, _ in unconditional)]
        self._scales = [scale for _, scale in unconditional]

    def start(self) -> Tensor:
        return self._mix(*(decoder.start() for decoder in self._decoders))

    def step(self, tokens: Tensor) -> Tensor:
        return self._mix(*(decoder.step(tokens) for decoder in self._decoders))

    def reorder(self, rows: Tensor) -> None:
        for decoder in self._decoders:
            decoder.reorder(rows)

    def _mix(self, conditional: Tensor, *unconditional: Tensor) -> Tensor:
        log_ratios = [(conditional - scores).clamp_(max=_MAX_LOG_RATIO) for scores in unconditional]
        for log_ratio, scale in zip(log_ratios, self._scales, strict=True):
            conditional.add_(log_ratio, alpha=scale - 1)
        return conditional.log_softmax(1)


def guided(network: Network, batch: Batch, *, strength: float, focus: float) -> Decoder:
    views = [(batch.without_emotions(), strength), (batch.without_posts(), focus)]
    unconditional = [(NetworkDecoder(network, view), scale) for view, scale in views if scale != 1]
    plain = NetworkDecoder(network, batch)
    return Guided(plain, unconditional) if unconditional else plain
