"""A model's answer against a labelled problem."""

from collections.abc import Sequence
from fractions import Fraction

from ..answering.clocks import clock_text
from ..answering.ranking import Ranked
from ..answering.verdict import Verdict
from ..datasets_scripts import Problem
from ..metrics.answers import PAPER_TOLERANCE, matches


def program_is_right(problem: Problem, ranked: Ranked, rule: str = "ordered") -> bool:
    """Nouns by exact match; numbers by the paper's tolerance."""
    solution, system = ranked.solution, ranked.system
    if problem.answer is not None:
        return (
            solution.candidate is not None
            and problem.text[slice(*system.candidates[solution.candidate])] == problem.answer
        )
    if not problem.roots or system.query:
        return False
    found: Sequence[Sequence[object]] = solution.roots
    if rule == "ordered":  # an unknown whose value the source omits is not scored
        omitted = {index for index, value in enumerate(problem.roots[0]) if not value}
        found = [[value for index, value in enumerate(root) if index not in omitted] for root in found]
    return matches(found, [list(filter(None, root)) for root in problem.roots], rule, PAPER_TOLERANCE)


def is_correct(problem: Problem, verdict: Verdict, rule: str = "ordered") -> bool:
    """A text to decline is handled correctly unless it is called solved. Without gold equations, the answer counts."""
    if problem.decline:
        return verdict.status != "solved"
    if not problem.system:
        return answer_is_right(problem, verdict)
    return verdict.best is not None and program_is_right(problem, verdict.best, rule)


def _as_time(problem: Problem, minutes: str) -> str:
    return clock_text(Fraction(minutes), problem.quantities)


def answer_is_right(problem: Problem, verdict: Verdict) -> bool:
    """Whether `answers` is what the question asks for. If the label doesn't say, any unknown's value will do."""
    if not verdict.answers or problem.decline:
        return False
    if problem.answer is not None:
        return verdict.answers == (problem.answer,)
    if problem.asked and any(isinstance(each, str) for each in verdict.answers):
        return verdict.answers == tuple(_as_time(problem, problem.roots[0][index]) for index in problem.asked)
    if problem.asked and len(problem.roots) == 1:
        return matches(verdict.answers, [problem.roots[0][index] for index in problem.asked], "asked", PAPER_TOLERANCE)
    return matches(
        [value for root in problem.roots for value in root if value], verdict.answers, "any_order", PAPER_TOLERANCE
    )
