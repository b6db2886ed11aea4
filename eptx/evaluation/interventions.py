"""Are explanations causes? Edits one, and sees whether the equations follow."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from ..algebra.solver import solve
from ..algebra.system import System
from ..answering.verdict import Verdict
from ..datasets_scripts import Problem
from ..datasets_scripts.explanation_edits import Verbs, rephrase_by_rule, rephrased, swap_explanations
from ..records import Explanations
from .scoring import is_correct

Run = Callable[[Sequence[str], Sequence[Explanations]], list[Verdict]]
Edit = Callable[[System, Explanations, random.Random], tuple[System, Explanations] | None]
_HELD_OUT_VERBS = Verbs(
    gains=("obtained", "acquired", "gathered", "purchased", "turned up", "entered"),
    losses=("discarded", "destroyed", "handed over", "departed", "disappeared", "consumed"),
)


def _cases(verdicts: Sequence[Verdict]) -> list[tuple[Verdict, System, Explanations]]:
    return [
        (each, each.best.system, each.prediction.explanations)
        for each in verdicts
        if each.best and each.answers and each.prediction.explanations and each.best.system.used_numbers()
    ]


def _share_giving(verdicts: Sequence[Verdict], expected: Sequence[object]) -> float | None:
    marks = [
        bool(each.best and each.best.solution.roots == roots) for each, roots in zip(verdicts, expected, strict=True)
    ]
    return 100 * fmean(marks) if marks else None


def _followed(verdicts: Sequence[Verdict], run: Run, edit: Edit) -> float | None:
    """Of the edits that should change the solution, the percentage that give the changed one."""
    rng, texts, edits, expected = random.Random(1), [], [], []
    for verdict, system, told in _cases(verdicts):
        reading = verdict.prediction.reading
        changed, edited = edit(system, told, rng) or (system, told)
        roots = solve(changed, [each.value for each in reading.quantities]).roots
        if roots and verdict.best and roots != verdict.best.solution.roots:
            texts.append(reading.text)
            edits.append(edited)
            expected.append(roots)
    return _share_giving(run(texts, edits), expected)


def swaps_followed(verdicts: Sequence[Verdict], run: Run) -> float | None:
    """Two numbers trade phrases."""
    return _followed(verdicts, run, swap_explanations)


def _reverse_by_rule(system: System, told: Explanations, rng: random.Random) -> tuple[System, Explanations] | None:
    rephrasing = rephrase_by_rule(system, told, rng, _HELD_OUT_VERBS)
    return rephrased(system, told, rephrasing, reverses=True) if rephrasing else None


def meanings_followed(verdicts: Sequence[Verdict], run: Run) -> float | None:
    """One phrase is given the opposite sense, in verbs that the rule never uses in training."""
    return _followed(verdicts, run, _reverse_by_rule)


def rephrasings_followed(cases: Sequence[tuple[Problem, Verdict]], run: Run, reverses: bool) -> float | None:
    """A label's opposite phrase, or else its synonymous one, replaces the model's own where that was right."""
    texts, edits, expected = [], [], []
    for problem, verdict in cases:
        told, values = verdict.prediction.explanations, [each.value for each in problem.quantities]
        is_aligned = problem.quantities == verdict.prediction.reading.quantities
        if not (problem.system and told and is_aligned and is_correct(problem, verdict)):
            continue
        for rephrasing in problem.rephrasings:
            changed, edited = rephrased(problem.system, told, rephrasing, reverses)
            if roots := solve(changed, values).roots:
                texts.append(problem.text)
                edits.append(edited)
                expected.append(roots)
    return _share_giving(run(texts, edits), expected)


def removals_followed(verdicts: Sequence[Verdict], run: Run) -> float | None:
    """With one used number marked irrelevant, the percentage of equations that do without it."""
    rng, texts, edits, removed = random.Random(1), [], [], []
    for verdict, system, told in _cases(verdicts):
        index = rng.choice(sorted(system.used_numbers()))
        texts.append(verdict.prediction.reading.text)
        edits.append(replace(told, numbers=(*told.numbers[:index], None, *told.numbers[index + 1 :])))
        removed.append(index)
    if not texts:
        return None
    pairs = zip(run(texts, edits), removed, strict=True)
    return 100 * fmean(not each.best or index not in each.best.system.used_numbers() for each, index in pairs)
