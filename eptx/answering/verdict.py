"""From ranked programs to one answer, its confidence and its status."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol

from ..algebra.system import System, Unknown
from ..records import DECLINE_REASONS, Prediction
from .asking import asked_chances
from .clocks import clock_text, is_time_of_day
from .linear import sigmoid, weighted_sum
from .objections import Answer, impossibility, makes_up_a_fact, misreading
from .ranking import DRAFT_WEIGHTS, VIEWS, Ranked, rank

DECLINE_THRESHOLD = 0.9  # below this an answer is still given, with its confidence lowered
_NAMED_DOUBT = 0.3  # from here the likeliest reason to decline is the message
_LEAST_RIVAL = 1e-4  # of the best answer's weight: a beam with no rival must not give an endless margin
_OBJECTED = 0.4  # the most confidence that an answer with an objection keeps
Answers = tuple[Answer, ...]


class Calibration(Protocol):
    """The fitted part of a model's config."""

    ranking_weights: dict[str, float] | None
    draft_weights: dict[str, float] | None
    edit_weights: dict[str, float] | None
    asked_weights: dict[str, float] | None
    confidence_weights: dict[str, float] | None
    solved_threshold: float


@dataclass(frozen=True)
class Alternative:
    system: System
    answers: Answers
    confidence: float


@dataclass(frozen=True)
class Verdict:
    prediction: Prediction
    best: Ranked | None = None
    status: str = "unsolved"
    asked: tuple[int, ...] = ()
    answers: Answers = ()
    confidence: float = 0.0
    evidence: dict[str, float] = field(default_factory=dict)  # what the confidence is computed from
    message: str | None = None
    alternatives: tuple[Alternative, ...] = ()


def ranked_proposals(prediction: Prediction, config: Calibration) -> list[Ranked]:
    return rank(prediction, (prediction.edited and config.edit_weights) or config.ranking_weights)


def _asked(chances: list[float], ranked: Ranked) -> tuple[int, ...]:
    if ranked.system.candidates:
        return () if ranked.solution.candidate is None else (ranked.solution.candidate,)
    chances = chances[: ranked.system.unknown_count] or [1.0] * ranked.system.unknown_count
    return tuple(index for index, chance in enumerate(chances) if chance >= min(0.5, max(chances)))


def _answers(prediction: Prediction, chances: list[float], ranked: Ranked) -> Answers:
    asked, system, quantities = _asked(chances, ranked), ranked.system, prediction.reading.quantities
    if system.candidates:
        return tuple(prediction.reading.text[slice(*system.candidates[index])] for index in asked)
    answers: list[Answer] = []
    for root in ranked.roots:
        for index in asked:
            value = root[index]
            if isinstance(value, Fraction) and is_time_of_day(Unknown(index), system, quantities):
                answers.append(clock_text(value, quantities))
            else:
                answers.append(value)
    return tuple(answers)


def _pooled(prediction: Prediction, chances: list[float], ranked: Sequence[Ranked]) -> dict[Answers, Alternative]:
    """Each different answer, best first, with its best program and its share of the ranking's weight."""
    viable = [each for each in ranked if each.is_viable]
    top = max((each.score for each in viable), default=0.0)
    total = sum(math.exp(each.score - top) for each in viable)
    pooled: dict[Answers, Alternative] = {}
    for each in viable:
        answers = _answers(prediction, chances, each)
        first = pooled.get(answers, Alternative(each.system, answers, 0.0))
        pooled[answers] = Alternative(first.system, answers, first.confidence + math.exp(each.score - top) / total)
    return pooled


def _margin(pooled: dict[Answers, Alternative], answers: Answers) -> float:
    share = pooled[answers].confidence if answers in pooled else 0.0
    rivals = sum(each.confidence for each in pooled.values() if each.answers != answers)
    return math.log(max(share, _LEAST_RIVAL) / max(rivals + _LEAST_RIVAL * share, _LEAST_RIVAL**2))


def _confidence(evidence: dict[str, float], weights: dict[str, float] | None) -> float:
    if not weights:
        return math.exp(next(evidence[view] for view in VIEWS if view in evidence))
    return sigmoid(weighted_sum(evidence, weights))


def _alternatives(rivals: Sequence[Alternative], confidence: float, chance_of_any: float) -> tuple[Alternative, ...]:
    """The rivals share what the answer leaves. Not all of it: the right answer may be none of them."""
    total = sum(each.confidence for each in rivals) or 1.0
    left = (1 - confidence) * chance_of_any
    found = [Alternative(each.system, each.answers, min(left * each.confidence / total, confidence)) for each in rivals]
    return tuple(sorted(found, key=lambda each: -each.confidence))


def _judge_written_maths(prediction: Prediction) -> Verdict:
    """Nothing was guessed, so every root counts and only the reading can be doubted."""
    [best] = rank(prediction, None)
    if not best.solution.solved:
        return Verdict(prediction, best, message=best.solution.message)
    chances = asked_chances(prediction, None)
    asked, answers = _asked(chances, best), _answers(prediction, chances, best)
    if objection := misreading(prediction.reading, answers):
        return Verdict(prediction, best, "unsure", asked, answers, _OBJECTED, message=objection)
    return Verdict(prediction, best, "solved", asked, answers, 1.0)


def judge(prediction: Prediction, config: Calibration) -> Verdict:
    if prediction.is_written_maths:
        return _judge_written_maths(prediction)
    ranked = ranked_proposals(prediction, config)
    doubt, reason = prediction.doubt, None
    if doubt > _NAMED_DOUBT:
        reason = DECLINE_REASONS[max(prediction.decline, key=prediction.decline.__getitem__)]
    if doubt > DECLINE_THRESHOLD:
        return Verdict(prediction, message=reason)
    if not ranked:
        return Verdict(prediction, message=prediction.message or "the model found no equations: reword the problem")
    best = ranked[0]
    if not best.solution.solved:
        return Verdict(prediction, best, message=best.solution.message)
    if makes_up_a_fact(prediction, best.system):
        return Verdict(prediction, message="the equations need a number that has no phrase: give it one again")

    chances = asked_chances(prediction, config.asked_weights)
    answers, pooled = _answers(prediction, chances, best), _pooled(prediction, chances, ranked)
    evidence = best.features | {
        "bias": 1.0,
        "margin": _margin(pooled, answers),
        "count": prediction.count_log_prob,
        "asked": sum(math.log(max(chance, 1 - chance)) for chance in chances),
        "noun": bool(best.system.candidates),
        "length": len(prediction.reading.tokens.ids) / 50,
    }
    if prediction.drafts and not prediction.edited:
        # Phase 2 sees only the numbers that were explained, so the drafts hold rivals that it can't write.
        drafts = Prediction(prediction.reading, prediction.drafts)
        drafted = _pooled(prediction, chances, rank(drafts, config.draft_weights or DRAFT_WEIGHTS))
        evidence["draft_margin"] = _margin(drafted, answers)
        pooled |= drafted
    confidence = _confidence(evidence, config.confidence_weights) * (1 - doubt)
    objection = misreading(prediction.reading, answers) or impossibility(prediction.reading, answers)
    if objection:
        confidence = min(confidence, _OBJECTED)
    is_sure = confidence >= config.solved_threshold and not objection
    rivals = [each for each in pooled.values() if each.answers and each.answers != answers]
    return Verdict(
        prediction,
        best,
        "solved" if is_sure else "unsure",
        _asked(chances, best),
        answers,
        confidence,
        evidence,
        None if is_sure else objection or reason or "the model's confidence is low: check the steps",
        _alternatives(rivals, confidence, (1 - doubt) / 2),
    )
