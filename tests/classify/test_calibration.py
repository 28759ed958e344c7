import pytest
import torch

from classify.calibration import best_temperature, calibration_error


@pytest.mark.parametrize("excess", [0.5, 1, 3])
def test_the_temperature_undoes_a_wrong_confidence(excess):
    logits = torch.randn(20_000, 4)
    labels = torch.multinomial(logits.softmax(1), 1)[:, 0]
    stated = (excess * logits).softmax(1)
    assert best_temperature(stated, labels) == pytest.approx(excess, rel=0.05)
    assert (calibration_error(stated, labels) < 0.02) == (excess == 1)
