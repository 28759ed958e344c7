"""The state of a training run, and the step that advances it."""

import copy
import json
import math
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from corpora.errors import InputError
from corpora.files import write_bytes
from runtime import team
from runtime.device import computing_in, device_of
from runtime.row_adam import RowAdam
from runtime.settings import TrainingSettings

CHECKPOINT = "latest.safetensors"

_TABLE_BOOST = 10  # of the learning rate, since a table's row learns only in steps that read it
_UPDATES_PER_SPAN = 16  # of the moving average; each one reads every weight


@dataclass
class Position:
    corpus: str
    """A digest of the training data, so that a run resumes only on the same."""
    step: int = 0
    best_cost: float = math.inf
    best_step: int = 0
    stale_reviews: int = 0


def finite(number: float) -> float:
    if not math.isfinite(number):
        raise InputError(
            f"the loss became {number}; earlier checkpoints stand; try a lower --learning-rate"
        )
    return number


def _groups(network: nn.Module, weights: list[nn.Parameter], rate: float) -> list[dict[str, Any]]:
    """The weights by learning rate. A module with a `pace` learns at that share of `rate`."""
    paced = (module for module in network.modules() if hasattr(module, "pace"))
    paces = {weight: cast(float, m.pace) for m in paced for weight in m.parameters()}
    groups = defaultdict(list)
    for weight in weights:
        groups[paces.get(weight, 1)].append(weight)
    return [{"params": group, "lr": pace * rate} for pace, group in groups.items()]


class Trainer:
    """Three copies of a network: the one that learns, its moving average, and the best average."""

    def __init__(self, network: nn.Module, settings: TrainingSettings, corpus: str) -> None:
        self.settings = settings
        self.position = Position(corpus)
        self.network = copy.deepcopy(network).train()
        for module in self.network.modules():
            if isinstance(module, nn.GRU):
                module.flatten_parameters()  # as cuDNN wants them, which copying undoes
        self.average = network.eval()
        self.best = copy.deepcopy(network)
        # A step touches few rows of a large table, and only those rows are updated.
        tables = [
            m.weight for m in self.network.modules() if isinstance(m, nn.Embedding) and m.sparse
        ]
        self._dense = [p for p in self.network.parameters() if all(p is not t for t in tables)]
        rate = settings.learning_rate
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.Adam(_groups(self.network, self._dense, rate), fused=True),
            *([RowAdam(tables, lr=_TABLE_BOOST * rate)] if tables else []),
        ]
        self._loss = team.sharing_gradients(self.network, sparse=bool(tables))
        pairs = zip(network.parameters(), self.network.parameters(), strict=True)
        self._averaged = [(average, weight) for average, weight in pairs if weight.requires_grad]

    def step(self, loss_of: team.LossOf) -> Tensor:
        self.position.step += 1
        # Dropout can only draw from the global generator. Seeding that from the step leaves no
        # random state for a checkpoint to keep.
        torch.manual_seed(hash((self.settings.seed, self.position.step)))
        with computing_in(device_of(self.network), self.settings.precision):
            loss = self._loss(loss_of)
        loss.backward()
        nn.utils.clip_grad_norm_(self._dense, self.settings.clip, foreach=True)
        for optimiser in self._optimisers:
            optimiser.step()
            optimiser.zero_grad()
        self._update_average()
        return loss.detach()

    @torch.no_grad()
    def _update_average(self) -> None:
        # Early on it spans only the last tenth of the run, so that the first weights fade quickly.
        span = min(self.settings.average_over, 1 + self.position.step / 10)
        gap = math.ceil(span / _UPDATES_PER_SPAN)
        if self.position.step % gap == 0:
            for average, weight in self._averaged:
                average.lerp_(weight, gap / span)

    def record(self, cost: float) -> None:
        """Take note of the average's cost on the dev data."""
        position = self.position
        position.stale_reviews += 1
        if cost < position.best_cost:
            position.best_cost, position.best_step, position.stale_reviews = cost, position.step, 0
            self.best.load_state_dict(self.average.state_dict())

    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"network": self.network, "average": self.average, "best": self.best})

    def save(self, folder: Path) -> None:
        finite(sum(weight.sum().item() for weight in self.network.parameters()))
        tensors = dict(self._networks().state_dict())
        for number, optimiser in enumerate(self._optimisers):
            for index, state in optimiser.state_dict()["state"].items():
                for name, value in state.items():
                    tensors[f"{number}/{index}/{name}"] = torch.as_tensor(value)
        metadata = {"position": json.dumps(asdict(self.position))}
        write_bytes(folder / CHECKPOINT, save(tensors, metadata))

    def restore(self, folder: Path) -> None:
        try:
            with safe_open(folder / CHECKPOINT, "pt") as checkpoint:
                position = Position(**json.loads(checkpoint.metadata()["position"]))
                names = checkpoint.keys()
                tensors = {name: checkpoint.get_tensor(name).clone() for name in names}
        except (SafetensorError, ValueError, KeyError, TypeError):
            raise InputError(f"{folder / CHECKPOINT} is damaged; go on with --init") from None
        if position.corpus != self.position.corpus:
            raise InputError(f"the data has changed since {folder} began; go on with --init")
        self.position = position
        self._networks().load_state_dict({k: v for k, v in tensors.items() if "/" not in k})
        for number, optimiser in enumerate(self._optimisers):
            state: dict[int, dict[str, Tensor | float]] = defaultdict(dict)
            for key, value in tensors.items():
                if key.startswith(f"{number}/"):
                    _, index, name = key.split("/")
                    state[int(index)][name] = value.item() if name == "step" else value
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
