"""The state of a training run, and the step that advances it."""

import copy
import json
import math
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from corpora.errors import InputError
from runtime.device import autocast, device_of
from runtime.settings import TrainingSettings
from runtime.training import distributed
from runtime.weights import read_tensors, write_tensors

CHECKPOINT = "latest.safetensors"

_SPARSE_LR_SCALE = 10  # since a row of a sparse embedding learns only in steps that read it
_UPDATES_PER_SPAN = 16  # of the moving average; each one reads every weight


@dataclass
class Progress:
    """Checkpoints store these by name."""

    corpus: str
    """A digest of the training data, so that a run resumes only on the same."""
    step: int = 0
    best_cost: float = math.inf
    best_step: int = 0
    stale_reviews: int = 0
    """Validations since the best, for early stopping."""


def finite(number: float) -> float:
    if not math.isfinite(number):
        raise InputError(
            f"the loss became {number}; earlier checkpoints stand; try a lower --learning-rate"
        )
    return number


def _param_groups(
    network: nn.Module, weights: list[nn.Parameter], lr: float
) -> list[dict[str, Any]]:
    """The weights by learning rate, which a module's `lr_scale` multiplies."""
    scaled = (module for module in network.modules() if hasattr(module, "lr_scale"))
    scales = {weight: cast(float, m.lr_scale) for m in scaled for weight in m.parameters()}
    groups = defaultdict(list)
    for weight in weights:
        groups[scales.get(weight, 1)].append(weight)
    return [{"params": group, "lr": scale * lr} for scale, group in groups.items()]


class Trainer:
    """Three copies of a network: the one that learns, its moving average, and the best average."""

    def __init__(self, network: nn.Module, settings: TrainingSettings, corpus: str) -> None:
        self.settings = settings
        self.progress = Progress(corpus)
        self.network = copy.deepcopy(network).train()
        for module in self.network.modules():
            if isinstance(module, nn.GRU):
                module.flatten_parameters()  # as cuDNN wants them, which copying undoes
        self.average = network.eval()
        self.best = copy.deepcopy(network)
        embeddings = (m for m in self.network.modules() if isinstance(m, nn.Embedding))
        sparse = [embedding.weight for embedding in embeddings if embedding.sparse]
        self._dense = [p for p in self.network.parameters() if all(p is not s for s in sparse)]
        lr = settings.learning_rate
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.Adam(_param_groups(self.network, self._dense, lr), fused=True)
        ]
        if sparse:
            self._optimisers.append(torch.optim.SparseAdam(sparse, lr=_SPARSE_LR_SCALE * lr))
        self._rates = [group["lr"] for group in self._groups()]
        self._loss = distributed.data_parallel(self.network, sparse=bool(sparse))
        pairs = zip(network.parameters(), self.network.parameters(), strict=True)
        self._averaged = [(average, weight) for average, weight in pairs if weight.requires_grad]

    def step(self, loss_of: distributed.LossOf) -> Tensor:
        self.progress.step += 1
        # Dropout can only draw from the global generator. Seeding that from the step leaves no
        # random state for a checkpoint to keep.
        torch.manual_seed(hash((self.settings.seed, self.progress.step)))
        with autocast(device_of(self.network), self.settings.precision):
            loss = self._loss(loss_of)
        loss.backward()
        nn.utils.clip_grad_norm_(self._dense, self.settings.clip, foreach=True)
        warmth = min(self.progress.step / max(self.settings.warmup, 1), 1)
        for group, rate in zip(self._groups(), self._rates, strict=True):
            group["lr"] = warmth * rate
        for optimiser in self._optimisers:
            optimiser.step()
            optimiser.zero_grad()
        self._update_average()
        return loss.detach()

    def _groups(self) -> list[dict[str, Any]]:
        return [group for optimiser in self._optimisers for group in optimiser.param_groups]

    @torch.no_grad()
    def _update_average(self) -> None:
        # Early on it spans only the last tenth of the run, so that the first weights fade quickly.
        span = min(self.settings.average_over, 1 + self.progress.step / 10)
        gap = math.ceil(span / _UPDATES_PER_SPAN)
        if self.progress.step % gap == 0:
            for average, weight in self._averaged:
                average.lerp_(weight, gap / span)

    def record(self, cost: float) -> None:
        """Take note of the average's cost on the dev data."""
        progress = self.progress
        progress.stale_reviews += 1
        if cost < progress.best_cost:
            progress.best_cost, progress.best_step, progress.stale_reviews = cost, progress.step, 0
            self.best.load_state_dict(self.average.state_dict())

    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"network": self.network, "average": self.average, "best": self.best})

    def save(self, folder: Path) -> None:
        """The optimisers' state goes by the order in which a network makes its weights."""
        finite(sum(weight.sum().item() for weight in self.network.parameters()))
        tensors = dict(self._networks().state_dict())
        for number, optimiser in enumerate(self._optimisers):
            for index, state in optimiser.state_dict()["state"].items():
                for name, value in state.items():
                    tensors[f"{number}/{index}/{name}"] = torch.as_tensor(value)
        metadata = {"position": json.dumps(asdict(self.progress))}
        write_tensors(folder / CHECKPOINT, tensors, metadata)

    def restore(self, folder: Path) -> None:
        try:
            tensors, metadata = read_tensors(folder / CHECKPOINT)
            progress = Progress(**json.loads(metadata["position"]))
        except (SafetensorError, ValueError, KeyError, TypeError):
            raise InputError(f"{folder / CHECKPOINT} is damaged; go on with --init") from None
        if progress.corpus != self.progress.corpus:
            raise InputError(f"the data has changed since {folder} began; go on with --init")
        self.progress = progress
        self._networks().load_state_dict({k: v for k, v in tensors.items() if "/" not in k})
        for number, optimiser in enumerate(self._optimisers):
            state: dict[int, dict[str, Tensor | float]] = defaultdict(dict)
            for key, value in tensors.items():
                if key.startswith(f"{number}/"):
                    _, index, name = key.split("/")
                    state[int(index)][name] = value.item() if name == "step" else value.clone()
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
