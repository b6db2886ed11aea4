"""The `evaluate` module for correctness; README.md beside it is its card."""

from statistics import fmean
from typing import Any

from eptx.metrics import answers, base


class Correctness(base.JsonMetric):
    """The percentage of math word problems answered correctly."""

    def score(
        self, predictions: list[Any], references: list[Any], rule: str = "ordered", tolerance: float | None = None
    ) -> dict[str, Any]:
        marks = [answers.matches(*pair, rule, tolerance) for pair in zip(predictions, references, strict=True)]
        return {"correctness": 100 * fmean(marks), "correct": marks}
