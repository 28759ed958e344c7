"""Our quicker layers against torch's own."""

import copy

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from runtime.gru import GRU
from runtime.layers import Dropout, Linear
from runtime.row_adam import RowAdam


def with_gradients(outputs, *leaves):
    return outputs, torch.autograd.grad(outputs.sin().sum(), leaves)


@pytest.mark.parametrize("rows", [3, 67])  # the second is large enough for oneDNN, and is padded
def test_linear_and_gru_give_torchs_outputs_and_gradients(rows):
    inputs, state = (torch.randn(rows, *shape).requires_grad_() for shape in ((4, 90), (120,)))
    layer, gru = Linear(90, 120), GRU(90, 120)
    for ours, torchs, leaves in [
        (layer(inputs), nn.Linear.forward(layer, inputs), [*layer.parameters()]),
        (gru.read(inputs, state), gru(inputs, state[None])[0], [state, *gru.parameters()]),
    ]:
        found, expected = (with_gradients(each, inputs, *leaves) for each in (ours, torchs))
        assert_close(found, expected, atol=2e-4, rtol=1e-4)


def test_inference_follows_a_weight_that_has_changed():
    inputs, layer = torch.randn(300, 90), Linear(90, 120)
    for _ in range(2):
        with torch.inference_mode():
            assert_close(layer(inputs), nn.Linear.forward(layer, inputs))
        layer.load_state_dict(Linear(90, 120).state_dict())


@pytest.mark.parametrize("share", [0.1, 0.75])
def test_dropout_zeroes_its_share_of_every_unit_and_keeps_the_mean(share):
    dropped = Dropout(share)(torch.ones(20_001, 4))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([share] * 4, abs=0.015)
    assert dropped.mean() == pytest.approx(1, abs=0.02)


def test_row_adam_is_sparse_adam():
    ours = nn.Embedding(9, 3, sparse=True)
    torchs = copy.deepcopy(ours)
    for table, kind in ((ours, RowAdam), (torchs, torch.optim.SparseAdam)):
        optimiser = kind(table.parameters(), lr=0.1)
        for rows in ([1, 2, 2], [2, 5], [1]):
            optimiser.zero_grad()
            table(torch.tensor(rows)).square().sum().backward()
            optimiser.step()
    assert_close(ours.weight, torchs.weight)
