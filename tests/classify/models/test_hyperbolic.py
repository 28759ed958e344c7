import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from classify.knowledge.families import families_of
from classify.models.hyperbolic import Anchors, exponential_map, poincare_distance
from corpora.errors import InputError

points = st.lists(st.floats(-3, 3), min_size=3, max_size=3).map(
    lambda numbers: exponential_map(torch.tensor(numbers, dtype=torch.float64))
)


@pytest.mark.parametrize(
    ("one", "other", "distance"),
    [
        ([0, 0.0], [0.5, 0], math.log(3)),
        ([-0.5, 0], [0.5, 0], math.log(9)),
        ([0.5, 0], [0, 0.5], math.acosh(25 / 9)),
    ],
)
def test_known_distances(one, other, distance):
    assert poincare_distance(torch.tensor(one), torch.tensor(other)) == pytest.approx(distance)


@given(points, points, points)
def test_it_is_a_metric(a, b, c):
    assert poincare_distance(a, a) == 0
    assert poincare_distance(a, b) == poincare_distance(b, a)
    assert poincare_distance(a, b) >= (a - b).norm()
    assert poincare_distance(a, c) <= poincare_distance(a, b) + poincare_distance(b, c) + 1e-9


@pytest.mark.parametrize("place", [lambda vector: vector, exponential_map], ids=["in", "mapped"])
@pytest.mark.parametrize("other", [0.0, 0.3, 1.0])
@pytest.mark.parametrize("one", [0.0, 0.3, 1.0, 1e6])
def test_gradients_are_finite_at_the_rim_and_at_distance_zero(one, other, place):
    ends = torch.tensor([[one, 0], [other, 0]], requires_grad=True)
    poincare_distance(*place(ends)).backward()
    assert ends.grad.isfinite().all()


def costs(variant):
    """For a text that lies by the first family's anchor, and is taken for the third emotion."""
    anchors = Anchors(variant, emotions=3, size=2)
    anchors.group(["a", "a", "b"])
    anchors.points.data = torch.tensor([[1.0, 0], [-1, 0], [0, 1]])
    return anchors(torch.tensor([[0.5, 0]]), torch.tensor([[0.0, 0, 1]]))[0].tolist()


def test_each_variant_draws_to_its_own_anchor():
    near, far = math.log1p(math.exp(-2)), math.log1p(math.exp(2))  # distances of 1 and 3
    assert costs("ml") == pytest.approx([near, near, far])
    assert costs("ml-t") == pytest.approx([far] * 3)
    assert costs("ml-e") == pytest.approx([math.log1p(math.exp(x)) for x in (-1, -1, 1)])
    first, second, third = costs("ml-f")
    assert first < third < second


def test_families_come_from_a_file_or_else_the_sentiments(tmp_path):
    assert families_of(["like", "anger", "other"], None) == ["positive", "negative", "neutral"]
    (path := tmp_path / "families.json").write_text('{"hot": ["Angry"], "own": ["polite"]}')
    assert families_of(["polite", "anger"], str(path)) == ["own", "hot"]
    with pytest.raises(InputError, match="polite must be in one family"):
        families_of(["polite", "anger"], None)
