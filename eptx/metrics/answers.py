"""When a predicted answer counts as the expected one."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..algebra.infix import ParseError, parse_equation
from ..algebra.solver import solve
from ..algebra.system import System, Unknown

RULES = ("ordered", "any_order", "asked")
PAPER_TOLERANCE = 1e-3
RELATIVE_TOLERANCE = 1e-4
Root = list[float | str]


def _value(value: Any) -> float | str:
    try:
        return float(Fraction(value)) if isinstance(value, str) and "/" in value else float(value)
    except (TypeError, ValueError, ArithmeticError):
        return str(value)


def _solve_equations(equations: Sequence[str]) -> list[Root]:
    order: dict[str, int] = {}
    try:
        parsed = tuple(
            parse_equation(each, lambda name: Unknown(order.setdefault(name, len(order)))) for each in equations
        )
    except ParseError:
        return []
    return [list(map(_value, root)) for root in solve(System(parsed, len(order))).roots]


def roots_of(answer: Any, rule: str) -> list[Root]:
    """Any of the forms in the correctness card, as a list of roots."""
    if isinstance(answer, Mapping):
        if "answers" not in answer:
            return _solve_equations(answer["equations"])
        is_final = rule == "asked" or not answer["answers"] or isinstance(answer["answers"][0], str)
        answer = answer["answers"] if is_final else [each["value"] for each in answer["unknowns"]]
    if not isinstance(answer, list | tuple):
        answer = [] if answer is None else [answer]
    nested = answer if answer and isinstance(answer[0], list | tuple) else [answer]
    return [list(map(_value, root)) for root in nested if root]


def _is_close(found: float | str, expected: float | str, tolerance: float | None) -> bool:
    if isinstance(found, str) or isinstance(expected, str):
        return found == expected
    if tolerance is None:
        return math.isclose(found, expected, rel_tol=RELATIVE_TOLERANCE, abs_tol=1e-12)
    return abs(found - expected) <= tolerance


def _root_matches(found: Root, expected: Root, rule: str, tolerance: float | None) -> bool:
    if len(found) < len(expected) or (rule == "asked" and len(found) > len(expected)):
        return False
    if rule == "ordered":
        return all(_is_close(*pair, tolerance) for pair in zip(found, expected, strict=False))
    # Matching in rising order pairs every value off whenever any pairing does.
    remaining = iter(sorted(found, key=lambda each: (isinstance(each, str), each)))
    wanted = sorted(expected, key=lambda each: (isinstance(each, str), each))
    return all(any(_is_close(each, value, tolerance) for each in remaining) for value in wanted)


def matches(prediction: Any, reference: Any, rule: str = "ordered", tolerance: float | None = None) -> bool:
    """Whether every expected root is among the predicted ones."""
    if rule not in RULES:
        raise ValueError(f"rule must be one of {', '.join(RULES)}")
    found, expected = roots_of(prediction, rule), roots_of(reference, rule)
    if not expected:
        return not found
    return all(any(_root_matches(each, root, rule, tolerance) for each in found) for root in expected)
