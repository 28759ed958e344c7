"""The processes of one run under torchrun. Without it, the team is this process alone."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from runtime.device import device_of

Value = TypeVar("Value")
LossOf = Callable[[nn.Module], Tensor]


@contextmanager
def joined() -> Iterator[None]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ:
        yield
        return
    distributed.init_process_group("gloo")
    try:
        yield
        distributed.barrier()
    finally:
        gc.collect()  # a wrapper that outlives its group can abort the process as Python exits
        distributed.destroy_process_group()


def size() -> int:
    return distributed.get_world_size() if _together() else 1


def rank() -> int:
    return distributed.get_rank() if _together() else 0


def leads() -> bool:
    """Only the leader scores the model and writes files."""
    return rank() == 0


def from_leader(work: Callable[[], Value]) -> Value:
    """The leader does the work, and all get its result."""
    box = [work() if leads() else None]
    if _together():
        distributed.broadcast_object_list(box)
    return box[0]  # type: ignore[return-value]


def total(number: float) -> float:
    """The sum of every process's number."""
    if not _together():
        return number
    distributed.all_reduce(summed := torch.tensor(float(number)))
    return summed.item()


def sharing_gradients(network: nn.Module, *, sparse: bool) -> Callable[[LossOf], Tensor]:
    """Computes a loss of the network whose gradient is the mean over the team."""
    if not _together():
        return lambda loss_of: loss_of(network)
    # NCCL is the faster between GPUs, but sums no sparse gradients.
    fast = device_of(network).type == "cuda" and not sparse and distributed.is_nccl_available()
    if fast:
        torch.cuda.set_device(device_of(network))
    return DistributedDataParallel(
        _Applied(network),
        process_group=distributed.new_group(backend="nccl") if fast else None,
        find_unused_parameters=True,  # a batch of first turns has no use for a context model
    )


class _Applied(nn.Module):
    """DistributedDataParallel follows only `forward`, and a task's loss calls other methods."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, loss_of: LossOf) -> Tensor:
        return loss_of(self.network)


def _together() -> bool:
    return distributed.is_available() and distributed.is_initialized()
