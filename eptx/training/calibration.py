"""Fits the few weights that rank a model's proposals and give its confidence, on held-out problems."""

from collections.abc import Callable, Container, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ..answering.asking import asked_features
from ..answering.ranking import DRAFT_WEIGHTS, VIEWS, rank
from ..answering.verdict import judge
from ..configuration_shared import SolverConfig
from ..datasets_scripts import Problem
from ..engine.batching import predict
from ..evaluation.scoring import answer_is_right, is_correct, program_is_right
from ..modeling_shared import SolverModel
from ..records import Prediction

THRESHOLDS = [percent / 100 for percent in range(60, 100)]
Cases = Sequence[tuple[Problem, Prediction]]


def _fit(
    rows: Sequence[dict[str, float]],
    loss_of: Callable[[Tensor], Tensor],
    prior: dict[str, float],
    stiffness: float,
    fixed: Container[str] = (),
) -> dict[str, float]:
    """The weights of the features in `prior` that minimise `loss_of(scores)`, held towards it."""
    names = sorted(prior)
    features = torch.tensor([[row.get(name, 0.0) for name in names] for row in rows], dtype=torch.float64)
    start = torch.tensor([prior[name] for name in names], dtype=torch.float64)
    free = torch.tensor([name not in fixed for name in names])
    change = torch.zeros_like(start, requires_grad=True)
    optimizer = torch.optim.LBFGS([change], max_iter=300, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        loss = loss_of(features @ (start + change * free)) + stiffness * change.square().sum()
        loss.backward()
        return loss

    optimizer.step(step)
    return {name: round(weight, 3) for name, weight in zip(names, (start + change * free).tolist(), strict=True)}


def fit_ranking(cases: Cases, prior: dict[str, float], fixed: Container[str] = ()) -> dict[str, float]:
    """Maximises the share of each problem's viable proposals that falls on right ones."""
    groups = [
        [(each.features, program_is_right(problem, each)) for each in rank(prediction, prior) if each.is_viable]
        for problem, prediction in cases
    ]
    groups = [group for group in groups if len({is_right for _, is_right in group}) == 2]
    if not groups:
        return prior
    sizes = list(map(len, groups))
    right = torch.tensor([is_right for group in groups for _, is_right in group]).split(sizes)

    def loss_of(scores: Tensor) -> Tensor:
        pairs = zip(scores.split(sizes), right, strict=True)
        return torch.stack([each.logsumexp(0) - each[mask].logsumexp(0) for each, mask in pairs]).sum()

    return _fit([features for group in groups for features, _ in group], loss_of, prior, 1.0, fixed)


def _fit_logistic(
    examples: Sequence[tuple[dict[str, float], bool]], prior: dict[str, float], ceilings: Sequence[float] = (1.0,)
) -> dict[str, float] | None:
    """Each example's chance is its logistic, times its ceiling."""
    if not examples:
        return None
    rows, marks = zip(*examples, strict=True)
    targets, scale = torch.tensor(marks, dtype=torch.float64), torch.tensor(ceilings, dtype=torch.float64)
    return _fit(
        rows, lambda scores: F.binary_cross_entropy(scale * scores.sigmoid(), targets, reduction="sum"), prior, 0.5
    )


def fit_asked(cases: Cases, config: SolverConfig) -> dict[str, float] | None:
    """On problems solved correctly, where our unknowns are known to be the label's."""
    examples = [
        (features, index in problem.asked)
        for problem, prediction in cases
        if problem.asked and len(prediction.asked_logits) > 1 and is_correct(problem, judge(prediction, config))
        for index, features in enumerate(asked_features(prediction))
    ]
    prior = {"network": 1.0, "echoed": 2.0, "passed_over": -2.0, "outdone": -2.0, "bias": 0.0}
    # "The smaller number" never answers "find the larger", however sure the network is.
    return _fit_logistic(examples, prior | {"same_size": 15.0})


def fit_confidence(cases: Cases, config: SolverConfig) -> dict[str, float] | None:
    verdicts = [(problem, judge(prediction, config)) for problem, prediction in cases]
    answered = [(problem, each) for problem, each in verdicts if each.evidence]
    examples = [(each.evidence, answer_is_right(problem, each)) for problem, each in answered]
    every_feature = {name: 0.0 for evidence, _ in examples for name in evidence}
    prior = config.confidence_weights or every_feature | {"margin": 0.3, "asked": 1.0, "count": 1.0}
    return _fit_logistic(examples, prior, [1 - each.prediction.doubt for _, each in answered])


def choose_threshold(cases: Cases, config: SolverConfig, precision: float) -> float:
    """The lowest confidence from which that share of answers is right."""
    verdicts = [(problem, judge(prediction, config)) for problem, prediction in cases]
    scored = [(each.confidence, answer_is_right(problem, each)) for problem, each in verdicts]
    for threshold in THRESHOLDS:
        marks = [is_right for confidence, is_right in scored if confidence >= threshold]
        if sum(marks) >= precision * len(marks):
            break
    return threshold


def calibrate(model: SolverModel, problems: Sequence[Problem], precision: float) -> None:
    """Fits the features that the config's weights name."""
    config, texts = model.config, [each.text for each in problems]
    if getattr(config, "draft_first", False):
        drafts = [Prediction(each.reading, each.drafts) for each in predict(model, texts)]
        config.draft_weights = fit_ranking(
            list(zip(problems, drafts, strict=True)), config.draft_weights or DRAFT_WEIGHTS
        )
    predictions = predict(model, texts)
    cases = list(zip(problems, predictions, strict=True))
    if config.ranking_weights:
        # Fitted for correctness alone, the views would give the explanations almost no say.
        config.ranking_weights = fit_ranking(cases, config.ranking_weights, fixed=(*VIEWS, "verifier"))
    config.asked_weights = fit_asked(cases, config)
    config.confidence_weights = fit_confidence(cases, config)
    config.solved_threshold = choose_threshold(cases, config, precision)
