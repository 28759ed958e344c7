"""A pretrained transformer as the utterance encoder. It needs the `pretrained` extra.

Its token embedding becomes the network's own, so a classifier treats it like any encoder.
A model folder holds its tokenizer, architecture and weights, and loads without a download.

Shapes: N utterances, T tokens, E the transformer's width, H hidden width.
"""

from typing import Any, Self

from torch import Tensor, nn

from classify.settings import ClassifierSettings
from runtime.hub import import_transformers

_LR_SCALE = 0.05  # a learning rate of 0.001 for the new layers is then BERT's usual 0.00005


class PretrainedEncoder(nn.Module):
    """The mean of the transformer's top states, and a tanh layer."""

    def __init__(self, settings: ClassifierSettings, architecture: dict[str, Any]) -> None:
        super().__init__()
        library = import_transformers()
        config = library.AutoConfig.for_model(**architecture | {"attn_implementation": "sdpa"})
        self.transformer = library.AutoModel.from_config(config).float().requires_grad_(False)
        self.transformer.set_input_embeddings(None)
        self.transformer.pooler = None
        self.transformer.lr_scale = _LR_SCALE
        layers = next(m for m in self.transformer.modules() if isinstance(m, nn.ModuleList))
        frozen = max(len(layers) - settings.tuned_layers, 0)
        layers[frozen:].requires_grad_()
        self.output = nn.Linear(config.hidden_size, settings.hidden_size)

    def train(self, mode: bool = True) -> Self:
        # The transformer's own dropout is slow on a CPU, and an epoch or two does not need it.
        super().train(mode)
        self.transformer.eval()
        return self

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        states = self.transformer(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.output(mean).tanh()
