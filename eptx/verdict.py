"""From ranked programs to one answer, its confidence and its status."""

import math
from dataclasses import dataclass, field

from .algebra.nonlinear import Value
from .configuration_shared import SolverConfig
from .explanations import DECLINE_REASONS
from .prediction import Prediction
from .ranking import Ranked, rank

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


def _asked(prediction: Prediction, ranked: Ranked) -> tuple[int, ...]:
    if ranked.system.candidates:
        return () if ranked.solution.candidate is None else (ranked.solution.candidate,)
    chances = prediction.asked or [1.0] * ranked.system.unknown_count
    return tuple(index for index, chance in enumerate(chances) if chance >= min(0.5, max(chances)))


def answers_of(prediction: Prediction, ranked: Ranked) -> tuple[Value | str, ...]:
    asked = _asked(prediction, ranked)
    if ranked.system.candidates:
        return tuple(prediction.reading.text[slice(*ranked.system.candidates[index])] for index in asked)
    return tuple(root[index] for root in ranked.roots for index in asked)


def _evidence(prediction: Prediction, ranked: list[Ranked]) -> dict[str, float]:
    best, answers = ranked[0], answers_of(prediction, ranked[0])
    weights = [(math.exp(each.score - best.score), answers_of(prediction, each)) for each in ranked if each.is_viable]
    agreeing = sum(weight for weight, other in weights if other == answers)
    rivals = sum(weight for weight, other in weights if other != answers)
    quantities = prediction.reading.quantities
    return best.features | {
        "bias": 1.0,
        "margin": math.log(agreeing / (rivals + 1e-4 * agreeing)),
        "count": prediction.count_log_prob,
        "asked": sum(math.log(max(chance, 1 - chance)) for chance in prediction.asked),
        "skipped_numbers": len(
            {each.value for each in quantities if any(map(str.isdigit, each.text))}
            - {quantities[i].value for i in best.system.used_numbers()}
        ),
        "size": math.log(sum(1 for _ in best.system.leaves())),
        "noun": bool(best.system.candidates),
    }


def _confidence(evidence: dict[str, float], weights: dict[str, float] | None) -> float:
    if not weights:
        return math.exp(next(evidence[view] for view in ("both", "explanations", "text") if view in evidence))
    logit = sum(weights.get(name, 0.0) * value for name, value in evidence.items())
    return (1 + math.tanh(logit / 2)) / 2


def judge(prediction: Prediction, config: SolverConfig) -> Verdict:
    ranked = rank(prediction, config)
    doubt = min(sum(prediction.decline.values()), 1.0)
    reason = DECLINE_REASONS[max(prediction.decline, key=prediction.decline.__getitem__)] if doubt > 0.3 else None
    if doubt > DECLINE_THRESHOLD:
        return Verdict(prediction, message=reason)
    if not ranked:
        return Verdict(prediction, message=prediction.message or "the model found no equations for this text")
    best = ranked[0]
    if not best.solution.solved:
        return Verdict(prediction, best, message=best.solution.message)
    evidence = _evidence(prediction, ranked)
    confidence = _confidence(evidence, config.confidence_weights) * (1 - doubt)
    is_sure = confidence >= config.solved_threshold
    return Verdict(
        prediction,
        best,
        "solved" if is_sure else "unsure",
        _asked(prediction, best),
        answers_of(prediction, best),
        confidence,
        evidence,
        None if is_sure else reason or "the model's confidence is low: check the equations",
    )
