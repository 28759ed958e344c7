"""Which of the post's tokens each hop of attention looks at while a reply is written."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gen.generator import Generator
from gen.inputs import Request
from gen.models.babbling import Babbling
from runtime.device import device_of


class AttentionMaps(NamedTuple):
    post: list[str]
    """Its tokens, and "" for its end."""
    reply: list[str]
    """The tokens that attention took part in. Learning to Start writes the first without it."""
    hops: list[list[list[float]]]
    """By hop, reply token and post token."""


@torch.no_grad()
def attention_maps(model: Generator, request: Request, reply: str) -> AttentionMaps | None:
    """None for a model without multi-hop attention. Only one thread may be using the model."""
    settings, device = model.settings, device_of(model.network)
    if not (isinstance(model.network, Babbling) and settings.hops):
        return None
    written = model.tokenizer.split(reply)
    ids = torch.tensor([model.vocabularies["reply"].encode(written)], device=device)
    seen: list[Tensor] = []
    with model.network.attention.register_forward_hook(
        lambda _, __, output: seen.append(torch.cat(output[1]))  # [hops, steps, S]
    ):
        model.network(model.encode([request]).batch(np.zeros(1, np.int64), device), ids)
    return AttentionMaps(
        [*model.tokenizer.split(request.post)[: settings.max_post_length], ""],
        [*written, ""][1 if settings.learn_to_start else 0 :],
        torch.cat(seen, dim=1).double().round(decimals=4).tolist(),
    )
