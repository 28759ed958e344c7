import pytest
import torch

from runtime.device import pick_device
from runtime.training.distributed import suits_nccl


@pytest.mark.parametrize(("gpus", "index", "nccl"), [(1, 0, False), (2, 1, False), (4, 3, True)])
def test_four_processes_share_the_gpus_that_there_are(monkeypatch, gpus, index, nccl):
    monkeypatch.setenv("LOCAL_RANK", "3")
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "4")
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.device_count", lambda: gpus)
    monkeypatch.setattr("torch.distributed.is_nccl_available", lambda: True)
    assert pick_device() == torch.device("cuda", index)
    assert suits_nccl(pick_device(), sparse=False) == nccl
