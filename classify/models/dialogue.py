"""Any utterance encoder, followed by any context model. Shapes are as in network.py."""

from collections.abc import Callable

from torch import Tensor, nn

from classify.models.aghmn import BiGRUEncoder, Memory
from classify.models.can_gru import CANEncoder, DialogueGRU
from classify.models.encoders import CNNEncoder
from classify.models.network import Context, Network, by_length
from classify.settings import ClassifierSettings
from corpora.errors import InputError
from corpora.text.vocabulary import PAD

ENCODERS = {"bigru": BiGRUEncoder, "cnn": CNNEncoder, "can": CANEncoder}

_TRANSFORMER_GROUP = 16  # rows


class DialogueNetwork(Network):
    def __init__(
        self,
        settings: ClassifierSettings,
        *,
        tokens: int,
        emotions: int,
        encoder: nn.Module | None = None,
    ) -> None:
        super().__init__(settings, tokens)
        self.encoder = encoder or ENCODERS[settings.encoder](settings)
        self.context = _context(settings)
        self._add_head(emotions)

    def read(self, tokens: Tensor, turns: Tensor, perturbation: Tensor | float = 0.0) -> Tensor:
        return self.context(self._read_alone(tokens, perturbation), turns)

    def stream(self) -> Callable[[Tensor], Tensor]:
        if not self.context.streams:
            raise InputError(
                f"a {self.settings.context} model reads later turns too; give it whole dialogues"
            )
        past = self.head.weight.new_zeros(0, self.settings.hidden_size)

        def step(tokens: Tensor) -> Tensor:
            nonlocal past
            features, past = self.context.step(self._read_alone(tokens), past)
            return features

        return step

    def _read_alone(self, tokens: Tensor, perturbation: Tensor | float = 0.0) -> Tensor:
        mask = tokens != PAD
        vectors = self.embedding(self._drop_tokens(tokens)) + perturbation

        def encode(rows: Tensor, width: int) -> Tensor:
            return self.encoder(self.dropout(vectors[rows, :width]), mask[rows, :width])

        if self.settings.pretrained:
            return by_length(encode, mask.sum(1), _TRANSFORMER_GROUP)
        return by_length(encode, mask.sum(1))


def _context(settings: ClassifierSettings) -> Context:
    if settings.context == "none":
        return Context()
    if "-" in settings.context:
        return Memory(settings.context, settings.hidden_size, settings.window)
    return DialogueGRU(settings.context, settings.hidden_size)
