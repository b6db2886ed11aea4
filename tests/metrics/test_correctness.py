from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import evaluate
import pytest

import eptx


@pytest.fixture(scope="module")
def metric():
    return eptx.metrics.load("correctness")


@pytest.mark.parametrize(
    ("prediction", "reference", "options", "expected"),
    [
        ([8, 4], [8, 4], {}, True),
        ([4, 8], [8, 4], {}, False),
        ([4, 8], [8, 4], {"rule": "any_order"}, True),
        ([4, 8], [4, 4], {"rule": "any_order"}, False),
        ([8, 4], [8], {"rule": "asked"}, False),
        ([[-3], [3]], [[3]], {}, True),
        ([[3]], [[-3], [3]], {}, False),
        (0.0002, 0.0009, {}, False),
        (0.0002, 0.0009, {"tolerance": 1e-3}, True),
        ("1/3", 0.33333333, {}, True),
        ("은혜", "은혜", {}, True),
        ("은혜가", "은혜", {}, False),
        (None, 0, {}, False),
        ({"equations": ["a + b = 12", "a - b = 4"]}, [8, 4], {}, True),
        ({"equations": ["x = 7^(7^(7^7))"]}, [1], {}, False),
        ({"answers": [4], "unknowns": [{"value": 8}, {"value": 4}]}, [4], {"rule": "asked"}, True),
    ],
)
def test_rules(metric, prediction, reference, options, expected):
    scores = metric.compute(predictions=[prediction], references=[reference], **options)
    assert scores == {"correctness": 100 * expected, "correct": [expected]}


def test_eight_threads_get_their_own_results(metric):
    def score(right):
        return metric.compute(
            predictions=[{"equations": ["x * x = 4"]}] * right + [None] * (8 - right), references=[2] * 8
        )

    with ThreadPoolExecutor(8) as pool:
        assert [each["correctness"] for each in pool.map(score, range(8))] == [12.5 * right for right in range(8)]


@pytest.mark.parametrize("name", eptx.metrics.NAMES)
def test_each_module_loads_by_path_and_has_a_card(name):
    assert evaluate.load(eptx.metrics.path(name)).name == name
    assert f'load("{name}")' in Path(eptx.metrics.path(name), "README.md").read_text(encoding="utf-8")
