"""Fits the few weights that rank a model's proposals and give its confidence, on held-out problems."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ..configuration_shared import SolverConfig
from ..datasets_scripts import Problem
from ..evaluation.scoring import answer_is_right, program_is_right
from ..prediction import Prediction
from ..ranking import rank
from ..verdict import judge

# Held-out problems resemble the training set more than users' problems do, so this aims above the 90% promised.
TARGET_PRECISION = 0.95
LOWEST_THRESHOLD = 0.7
Cases = Sequence[tuple[Problem, Prediction]]


def _fit(
    rows: Sequence[dict[str, float]], loss_of: Callable[[Tensor], Tensor], prior: dict[str, float], stiffness: float
) -> dict[str, float]:
    """The linear weights that minimise `loss_of(scores)`, held towards `prior`."""
    names = sorted({name for row in rows for name in row})
    features = torch.tensor([[row.get(name, 0.0) for name in names] for row in rows], dtype=torch.float64)
    start = torch.tensor([prior.get(name, 0.0) for name in names], dtype=torch.float64)
    weights = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        loss = loss_of(features @ weights) + stiffness * (weights - start).square().sum()
        loss.backward()
        return loss

    optimizer.step(step)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}


def fit_ranking(cases: Cases, config: SolverConfig) -> dict[str, float]:
    """Maximises the share of each problem's viable proposals that falls on right ones."""
    groups = [
        [(each.features, program_is_right(problem, each)) for each in rank(prediction, config) if each.is_viable]
        for problem, prediction in cases
    ]
    groups = [group for group in groups if len({is_right for _, is_right in group}) == 2]
    if not groups:
        return config.ranking_weights or {}
    sizes = list(map(len, groups))
    right = torch.tensor([is_right for group in groups for _, is_right in group]).split(sizes)

    def loss_of(scores: Tensor) -> Tensor:
        pairs = zip(scores.split(sizes), right, strict=True)
        return torch.stack([each.logsumexp(0) - each[mask].logsumexp(0) for each, mask in pairs]).sum()

    return _fit([features for group in groups for features, _ in group], loss_of, config.ranking_weights or {}, 0.5)


def fit_confidence(cases: Cases, config: SolverConfig) -> dict[str, float]:
    verdicts = [(problem, judge(prediction, config)) for problem, prediction in cases]
    answered = [(each.evidence, answer_is_right(problem, each)) for problem, each in verdicts if each.answers]
    right = torch.tensor([is_right for _, is_right in answered], dtype=torch.float64)
    if not answered:
        return {}
    rows = [evidence for evidence, _ in answered]
    return _fit(
        rows, lambda scores: F.binary_cross_entropy_with_logits(scores, right, reduction="sum"), {"margin": 0.3}, 1.0
    )


def choose_threshold(cases: Cases, config: SolverConfig) -> float:
    verdicts = [(problem, judge(prediction, config)) for problem, prediction in cases]
    for percent in range(round(100 * LOWEST_THRESHOLD), 100):
        marks = [answer_is_right(problem, each) for problem, each in verdicts if each.confidence >= percent / 100]
        if sum(marks) >= TARGET_PRECISION * len(marks):
            break
    return percent / 100


def calibrate(cases: Cases, config: SolverConfig, ranking: bool = True) -> None:
    if ranking:
        config.ranking_weights = fit_ranking(cases, config)
    config.confidence_weights = fit_confidence(cases, config)
    config.solved_threshold = choose_threshold(cases, config)
