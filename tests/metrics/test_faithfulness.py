import pytest

import eptx
from eptx.metrics.tree_distance import tree_distance


@pytest.mark.parametrize(
    ("left", "right", "distance"),
    [
        (["x = a + b", "y = 2 * a"], ["a * 2 = y", "b + a = x"], 0),
        (["x = a + b"], ["x = a * b"], 1),
        (["x = a - b"], ["x = b - a"], 2),
        (["x = a + b"], None, 5),
    ],
)
def test_distance(left, right, distance):
    assert tree_distance(left, right) == distance


def test_both_hypothesis_tests():
    metric, same, other = eptx.metrics.load("faithfulness"), [["x = a - b"]] * 20, [["x = b - a"]] * 20
    faithful = metric.compute(predictions=same, text_only=other, explanations_only=same)
    assert (faithful["comprehensiveness"], faithful["sufficiency"]) == (2, 0)
    assert faithful["comprehensiveness_passed"] and faithful["sufficiency_passed"]
    # A mean of 0.9 is under 1, but not at 95% with samples of 50.
    marginal = metric.compute(predictions=same, text_only=same, explanations_only=other[:9] + same[:11])
    assert marginal["sufficiency"] == 0.9
    assert not marginal["comprehensiveness_passed"] and not marginal["sufficiency_passed"]
