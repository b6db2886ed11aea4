"""Are explanations causes? Edits one, and sees whether the equations follow."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from ..algebra.solver import solve
from ..algebra.system import System
from ..answering.verdict import Verdict
from ..datasets_scripts.explanation_edits import Verbs, reverse_meaning, swap_explanations
from ..records import Explanations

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
    if not texts:
        return None
    pairs = zip(run(texts, edits), expected, strict=True)
    return 100 * fmean(bool(each.best and each.best.solution.roots == roots) for each, roots in pairs)


def swaps_followed(verdicts: Sequence[Verdict], run: Run) -> float | None:
    """Two numbers trade phrases."""
    return _followed(verdicts, run, swap_explanations)


def meanings_followed(verdicts: Sequence[Verdict], run: Run) -> float | None:
    """One phrase is given the opposite sense, in verbs that the training edits never use."""
    return _followed(verdicts, run, partial(reverse_meaning, verbs=_HELD_OUT_VERBS))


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
