"""The `evaluate` module for faithfulness; README.md beside it is its card."""

from typing import Any

from eptx.metrics import base, tree_distance


class Faithfulness(base.JsonMetric):
    """How much equations change without the explanations (comprehensiveness) and without the text (sufficiency)."""

    COLUMNS = ("predictions", "text_only", "explanations_only")

    def score(self, **arguments: Any) -> dict[str, Any]:
        return tree_distance.faithfulness_scores(**arguments)
