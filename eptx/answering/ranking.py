"""Solves a model's proposals and orders them. The model wrote every one: this only weighs how sensible they are."""

import math
from dataclasses import dataclass
from fractions import Fraction

from ..algebra.nonlinear import Value, is_negative
from ..algebra.solver import Outcome, Solution, solve
from ..algebra.system import Constant, Number, System
from ..records import Prediction, Proposal, Reading
from .linear import weighted_sum

# The text can outvote the explanations by this many nats at most.
TEXT_FLOOR = -5.0
DRAFT_WEIGHTS = {
    "text": 1.0,
    "relevance": 0.3,
    "negative": -3.0,
    "fractional": -1.0,
    "repeated_candidates": -5.0,
}
VIEWS = ("both", "explanations", "text")


@dataclass(frozen=True)
class Ranked:
    proposal: Proposal
    solution: Solution
    roots: tuple[tuple[Value, ...], ...]  # the solution's, but for negative ones where a positive one exists
    features: dict[str, float]
    score: float

    @property
    def system(self) -> System:
        return self.proposal.system

    @property
    def is_viable(self) -> bool:
        """A tie has roots too: it is a finding to report, not a reason to fall back on a worse program."""
        return bool(self.solution.roots)


def solution_of(proposal: Proposal, reading: Reading) -> Solution:
    if not proposal.solution:
        proposal.solution = solve(proposal.system, [each.value for each in reading.quantities])
    return proposal.solution


def contenders(proposals: list[Proposal], reading: Reading) -> list[Proposal]:
    """Those that are worth scoring: a program without roots never outranks one with."""
    return [each for each in proposals if solution_of(each, reading).roots] or proposals


def _sensible_roots(solution: Solution, prediction: Prediction) -> tuple[tuple[Value, ...], ...]:
    if prediction.is_written_maths:
        return solution.roots
    return tuple(root for root in solution.roots if not any(map(is_negative, root))) or solution.roots


def _traits(prediction: Prediction, proposal: Proposal, solution: Solution) -> dict[str, float]:
    system, quantities = proposal.system, prediction.reading.quantities
    values = (
        [value for root in _sensible_roots(solution, prediction)[:1] for value in root] if not system.candidates else []
    )
    uses = [leaf.index for leaf in system.leaves() if isinstance(leaf, Number)]
    has_negative = any(map(is_negative, values))
    text = prediction.reading.text.lower()
    about_bare_numbers = (
        any(each.value < 0 for each in quantities) or "integer" in text or "numbers" in text or "a number" in text
    )
    in_digits = {each.value for each in quantities if any(map(str.isdigit, each.text))}
    all_whole = all(quantities[index].value.denominator == 1 for index in uses)
    denominators = [value.denominator if isinstance(value, Fraction) else 3 for value in values]
    return {
        "negative": has_negative and not about_bare_numbers,
        "negative_number": has_negative and about_bare_numbers,
        "zero": 0 in values,
        "fractional": all_whole and any(each != 1 for each in denominators),
        "recurring": any(10**6 % each for each in denominators),
        "undecided": solution.outcome is Outcome.UNDECIDED,
        "several_roots": solution.outcome is Outcome.SEVERAL,
        "skipped_numbers": len(in_digits - {quantities[index].value for index in uses}),
        "constants": sum(isinstance(leaf, Constant) for leaf in system.leaves()),
        "steps": len(proposal.steps) / 4,
        "reused_numbers": len(uses) - len(set(uses)),
        "repeated_candidates": len(system.candidates) - len({text[start:end] for start, end in system.candidates}),
    }


def _features(prediction: Prediction, proposal: Proposal, solution: Solution) -> dict[str, float]:
    if proposal.traits is None:
        proposal.traits = _traits(prediction, proposal, solution)
    features = proposal.log_probs | proposal.hints | proposal.traits
    if "text" in features and "both" in features:
        features["text"] = math.log(math.exp(features["text"]) + math.exp(TEXT_FLOOR))
    features["unused_numbers"] = 0
    if prediction.explanations:
        explained = {index for index, phrase in enumerate(prediction.explanations.numbers) if phrase}
        features["unused_numbers"] = len(explained - proposal.system.used_numbers())
    return features


def _score(features: dict[str, float], weights: dict[str, float]) -> float:
    views = [name for name in VIEWS if name in features]
    if len(views) == 1:  # a view that stands alone takes the others' weight too
        weights = weights | {views[0]: sum(weights.get(name, 0.0) for name in VIEWS) or 1.0}
    return weighted_sum(features, weights)


def rank(prediction: Prediction, weights: dict[str, float] | None) -> list[Ranked]:
    """Best first. Without `weights` the beam's order stands.

    With them what has roots comes first, and programs that agree pool their chances: `x = a / b` and `b * x = a`.
    """
    ranked = []
    for proposal in prediction.proposals:
        solution = solution_of(proposal, prediction.reading)
        features = _features(prediction, proposal, solution)
        roots = _sensible_roots(solution, prediction)
        ranked.append(Ranked(proposal, solution, roots, features, _score(features, weights or {})))
    ranked.sort(key=lambda each: each.score, reverse=True)
    if not weights:
        return ranked
    pooled = [
        sum(math.exp(other.score - ranked[0].score) for other in ranked if other.solution == each.solution)
        for each in ranked
    ]
    return [
        each
        for _, each in sorted(
            zip(pooled, ranked, strict=True), key=lambda pair: (pair[1].is_viable, pair[0]), reverse=True
        )
    ]
