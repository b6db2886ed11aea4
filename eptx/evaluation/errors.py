"""Where the errors are: by program length, by candidates, by step and by kind of explanation fault."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from ..algebra.program import to_program
from ..algebra.system import System
from ..answering.ranking import Ranked
from ..answering.verdict import Verdict
from ..datasets_scripts import Problem

NOUN_STEPS = ("candidate selection", "expression assignment", "query interpretation")
EXPLANATION_FAULTS = (
    "two quantities given one phrase",
    "a needed number skipped",
    "an irrelevant number explained",
    "wrong count of unknowns",
    "a phrase that stutters",
)
_BANDS = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 1.0)
_STUTTER = re.compile(r"\b(\w+(?: \w+)*) \1\b")


def error_rates(marks: Iterable[tuple[int, bool]]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for size, is_right in marks:
        groups[size].append(is_right)
    return [
        {"size": size, "problems": len(group), "errors": group.count(False)} for size, group in sorted(groups.items())
    ]


def program_length(system: System) -> int:
    return len(to_program(system))


def _names(text: str, system: System) -> list[str]:
    return [text[start:end] for start, end in system.candidates]


def noun_error_step(problem: Problem, best: Ranked | None) -> str:
    """The first of N-EPT's three steps at which a wrong answer leaves the gold program."""
    assert problem.system and problem.system.query
    if not best or sorted(_names(problem.text, best.system)) != sorted(_names(problem.text, problem.system)):
        return NOUN_STEPS[0]
    return NOUN_STEPS[1] if best.system.query == problem.system.query else NOUN_STEPS[2]


def explanation_faults(problem: Problem, verdict: Verdict) -> list[str]:
    told = verdict.prediction.explanations
    if not told or not problem.system:
        return []
    phrases = list(filter(None, (*told.numbers, *told.unknowns)))
    needed = {problem.quantities[index].value for index in problem.system.used_numbers()}
    read = verdict.prediction.reading.quantities  # a label may split what the reader joins
    explained = {each.value for each, phrase in zip(read, told.numbers, strict=True) if phrase}
    found = (
        len(set(phrases)) < len(phrases),
        needed - explained,
        explained - needed,
        len(told.unknowns) != problem.system.free_unknowns,
        any(map(_STUTTER.search, phrases)),
    )
    return [name for name, is_there in zip(EXPLANATION_FAULTS, found, strict=True) if is_there]


def risk_coverage(marks: Sequence[tuple[float, bool]]) -> list[dict[str, float]]:
    """The error rate among the most confident answers, as more of them are accepted."""
    curve, wrong = [], 0
    for count, (confidence, is_right) in enumerate(sorted(marks, key=lambda each: -each[0]), start=1):
        wrong += not is_right
        curve.append({"confidence": confidence, "coverage": 100 * count / len(marks), "risk": 100 * wrong / count})
    return curve


def reliability(marks: Sequence[tuple[float, bool]]) -> list[dict[str, float]]:
    """For each band of confidence: how many answers fell in it, their mean confidence, and the share that is right."""
    table = []
    for low, high in pairwise(_BANDS):
        if band := [each for each in marks if low <= each[0] < high or each[0] == high == 1]:
            confidence, right = (100 * fmean(column) for column in zip(*band, strict=True))
            table.append({"from": low, "to": high, "answers": len(band), "confidence": confidence, "right": right})
    return table
