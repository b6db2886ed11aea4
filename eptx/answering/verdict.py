"""From ranked programs to one answer, its confidence and its status."""

import math
from dataclasses import dataclass, field

from ..algebra.nonlinear import Value
from ..configuration_shared import SolverConfig
from ..records import DECLINE_REASONS, Prediction
from .asking import asked_chances
from .linear import sigmoid, weighted_sum
from .ranking import VIEWS, Ranked, rank

DECLINE_THRESHOLD = 0.9  # below this an answer is still given, with its confidence lowered


@dataclass(frozen=True)
class Verdict:
    prediction: Prediction
    best: Ranked | None = None
    status: str = "unsolved"
    asked: tuple[int, ...] = ()
    answers: tuple[Value | str, ...] = ()
    confidence: float = 0.0
    evidence: dict[str, float] = field(default_factory=dict)  # what the confidence is computed from
    message: str | None = None


def _asked(chances: list[float], ranked: Ranked) -> tuple[int, ...]:
    if ranked.system.candidates:
        return () if ranked.solution.candidate is None else (ranked.solution.candidate,)
    chances = chances or [1.0] * ranked.system.unknown_count
    return tuple(index for index, chance in enumerate(chances) if chance >= min(0.5, max(chances)))


def _answers(prediction: Prediction, chances: list[float], ranked: Ranked) -> tuple[Value | str, ...]:
    asked = _asked(chances, ranked)
    if ranked.system.candidates:
        return tuple(prediction.reading.text[slice(*ranked.system.candidates[index])] for index in asked)
    return tuple(root[index] for root in ranked.roots for index in asked)


def _evidence(prediction: Prediction, chances: list[float], ranked: list[Ranked]) -> dict[str, float]:
    best, answers = ranked[0], _answers(prediction, chances, ranked[0])
    weights = [
        (math.exp(each.score - best.score), _answers(prediction, chances, each)) for each in ranked if each.is_viable
    ]
    agreeing = sum(weight for weight, other in weights if other == answers)
    rivals = sum(weight for weight, other in weights if other != answers)
    return best.features | {
        "bias": 1.0,
        "margin": math.log(agreeing / (rivals + 1e-4 * agreeing)),
        "count": prediction.count_log_prob,
        "asked": sum(math.log(max(chance, 1 - chance)) for chance in chances),
        "noun": bool(best.system.candidates),
    }


def _confidence(evidence: dict[str, float], weights: dict[str, float] | None) -> float:
    if not weights:
        return math.exp(next(evidence[view] for view in VIEWS if view in evidence))
    return sigmoid(weighted_sum(evidence, weights))


def judge(prediction: Prediction, config: SolverConfig) -> Verdict:
    ranked = rank(prediction, (prediction.edited and config.edit_weights) or config.ranking_weights)
    doubt = min(sum(prediction.decline.values()), 1.0)
    reason = DECLINE_REASONS[max(prediction.decline, key=prediction.decline.__getitem__)] if doubt > 0.3 else None
    if doubt > DECLINE_THRESHOLD:
        return Verdict(prediction, message=reason)
    if not ranked:
        return Verdict(prediction, message=prediction.message or "the model found no equations for this text")
    best = ranked[0]
    if not best.solution.solved:
        return Verdict(prediction, best, message=best.solution.message)
    chances = asked_chances(prediction, config.asked_weights)
    evidence = _evidence(prediction, chances, ranked)
    confidence = _confidence(evidence, config.confidence_weights) * (1 - doubt)
    if doubts := prediction.reading.doubts:
        confidence /= 2
        reason = "; ".join(doubts)
    is_sure = confidence >= config.solved_threshold and not doubts
    return Verdict(
        prediction,
        best,
        "solved" if is_sure else "unsure",
        _asked(chances, best),
        _answers(prediction, chances, best),
        confidence,
        evidence,
        None if is_sure else reason or "the model's confidence is low: check the equations",
    )
