"""Our layers against torch's own."""

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from runtime.nn.gru import GRU, GRUCell
from runtime.nn.linear import Linear, onednn_works


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize("rows", [3, 67])  # the second is large enough for oneDNN
def test_linear_and_grus_give_torchs_outputs(rows, mode):
    inputs, state = torch.randn(rows, 4, 90), torch.randn(rows, 120)
    layer, gru, cell = Linear(90, 120), GRU(90, 120), GRUCell(90, 120)
    with mode():
        assert_close(layer(inputs), nn.Linear.forward(layer, inputs))
        assert_close(gru.read(inputs, state), gru(inputs, state[None])[0])
        assert_close(cell.read(inputs, state)[:, 1], cell(inputs[:, 1], cell(inputs[:, 0], state)))


def test_inference_follows_a_weight_that_has_changed():
    inputs, layer = torch.randn(300, 90), Linear(90, 120)
    for _ in range(2):
        with torch.inference_mode():
            assert_close(layer(inputs), nn.Linear.forward(layer, inputs))
        layer.load_state_dict(Linear(90, 120).state_dict())


@pytest.mark.parametrize(
    "changed",
    [None, lambda inputs: inputs, lambda *_: torch.zeros(2, 3)],
    ids=["gone", "arguments", "meaning"],
)
def test_onednn_is_not_used_if_its_private_operator_has_changed(monkeypatch, changed):
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", changed, raising=False)
    assert not onednn_works()
