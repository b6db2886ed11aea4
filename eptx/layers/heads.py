"""Small classifiers over a problem's encoding."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration_shared import SolverConfig


class Head(nn.Sequential):
    """Over `parts` of the encoder's vectors, side by side."""

    def __init__(self, config: SolverConfig, classes: int, parts: int = 1) -> None:
        size = config.encoder_config.hidden_size
        inner = config.pointer_size or size
        super().__init__(nn.Linear(parts * size, inner), nn.ReLU(), nn.Linear(inner, classes))


class DeclineHead(Head):
    """Whether a text is a problem to solve, which is the first class, and if not, why."""

    def __init__(self, config: SolverConfig) -> None:
        self.reasons = config.decline_reasons or []
        super().__init__(config, 1 + len(self.reasons), parts=2)

    def _logits(self, states: Tensor, mask: Tensor) -> Tensor:
        """states: (batch, length, hidden); mask: (batch, length) -> (batch, 1 + reasons)"""
        mean = (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
        return self(torch.cat([states[:, 0], mean], dim=-1)).float()

    def chances(self, states: Tensor, mask: Tensor) -> list[dict[str, float]]:
        rows = self._logits(states, mask).softmax(dim=-1)[:, 1:].tolist()
        return [dict(zip(self.reasons, row, strict=True)) for row in rows]

    def loss(self, states: Tensor, mask: Tensor, reasons: Sequence[str | None]) -> Tensor:
        classes = torch.tensor([[None, *self.reasons].index(each) for each in reasons], device=states.device)
        return F.cross_entropy(self._logits(states, mask), classes, reduction="sum")


class AskedHead(Head):
    """Which unknowns the question wants."""

    def __init__(self, config: SolverConfig) -> None:
        super().__init__(config, 1)

    def logits(self, unknowns: Tensor) -> Tensor:
        """(batch, unknowns, hidden) -> (batch, unknowns)"""
        return self(unknowns)[..., 0].float()

    def loss(self, unknowns: Tensor, mask: Tensor, asked: Sequence[Sequence[int]]) -> Tensor:
        """A problem whose label doesn't say what is asked costs nothing."""
        order = range(unknowns.shape[1])
        targets = torch.tensor([[index in each for index in order] for each in asked], device=mask.device)
        losses = F.binary_cross_entropy_with_logits(self.logits(unknowns), targets.float(), reduction="none")
        return (losses * (mask & targets.any(dim=1, keepdim=True))).sum()
