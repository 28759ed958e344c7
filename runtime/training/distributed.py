"""Data-parallel training under torchrun. Without it, this is the main and only process."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from runtime.device import device_of

Value = TypeVar("Value")
LossOf = Callable[[nn.Module], Tensor]


@contextmanager
def process_group() -> Iterator[None]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ:
        yield
        return
    dist.init_process_group("gloo")
    try:
        yield
        dist.barrier()
    finally:
        gc.collect()  # a wrapper that outlives its group can abort the process as Python exits
        dist.destroy_process_group()


def world_size() -> int:
    return dist.get_world_size() if _is_distributed() else 1


def rank() -> int:
    return dist.get_rank() if _is_distributed() else 0


def is_main() -> bool:
    """Only the main process scores the model and writes files."""
    return rank() == 0


def from_main(work: Callable[[], Value]) -> Value:
    """The main process does the work, and broadcasts the result."""
    objects = [work() if is_main() else None]
    if _is_distributed():
        dist.broadcast_object_list(objects)
    return objects[0]  # type: ignore[return-value]


def all_sum(number: float) -> float:
    """The sum of every process's number."""
    if not _is_distributed():
        return number
    total = torch.tensor(float(number))
    dist.all_reduce(total)
    return total.item()


def data_parallel(network: nn.Module, *, sparse: bool) -> Callable[[LossOf], Tensor]:
    """Computes a loss of the network whose gradient is the mean over all processes."""
    if not _is_distributed():
        return lambda loss_of: loss_of(network)
    device, group = device_of(network), None
    if all_sum(suits_nccl(device, sparse=sparse)) == world_size():
        torch.cuda.set_device(device)
        group = dist.new_group(backend="nccl")
    return DistributedDataParallel(
        _LossModule(network),
        process_group=group,
        broadcast_buffers=False,  # ours never change, and a pretrained model's are large
        find_unused_parameters=True,  # a batch of first turns has no use for a context model
    )


def suits_nccl(device: torch.device, *, sparse: bool) -> bool:
    """NCCL is faster than Gloo, but sums no sparse gradients, and needs a GPU for each process."""
    if device.type != "cuda" or sparse or not dist.is_nccl_available():
        return False
    return int(os.environ.get("LOCAL_WORLD_SIZE", 1)) <= torch.cuda.device_count()


class _LossModule(nn.Module):
    """DistributedDataParallel follows only `forward`, and a task's loss calls other methods."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, loss_of: LossOf) -> Tensor:
        return loss_of(self.network)


def _is_distributed() -> bool:
    return dist.is_available() and dist.is_initialized()
