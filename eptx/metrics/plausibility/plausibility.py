"""The `evaluate` module for plausibility; README.md beside it is its card."""

from typing import Any

from eptx.metrics import base, overlap
from eptx.metrics.bleurt import bleurt_score


class Plausibility(base.JsonMetric):
    """How close explanations are to reference ones: BLEU-4, ROUGE-L, CIDEr and, on request, BLEURT."""

    def score(self, predictions: list[str | None], references: list[Any], bleurt: str | None = None) -> dict[str, Any]:
        groups = [[group] if isinstance(group, str) else group for group in references]
        if not all(groups):
            raise ValueError("every prediction needs at least one reference")
        return overlap.overlap_scores(predictions, groups) | (
            bleurt_score(bleurt, predictions, groups) if bleurt else {}
        )
