"""A solved system as the steps of a worked solution. The names are the model's, and the arithmetic is the solver's."""

from collections.abc import Callable, Sequence

from ...algebra.operators import GREATER
from ..notation import Notation
from ..verdict import Verdict
from .arithmetic import Page, Step
from .comparing import compare, order
from .solving import work_out

__all__ = ["Step", "steps_of"]


def steps_of(
    verdict: Verdict, notation: Notation, phrases: Sequence[str | None], respell: Callable[[str], str]
) -> list[Step]:
    """`phrases` name the unknowns, and `respell` is applied to the names of steps."""
    best = verdict.best
    if not best or not verdict.answers:
        return []
    system = best.system
    page = Page(system, notation, phrases, respell)
    if any(each.operator is GREATER for each in system.equations):
        return order(system, notation, best.roots[0], verdict.asked[0])
    if not system.candidates:
        work_out(page, system, verdict.asked, best.roots)
        return page.steps
    work_out(page, system, range(system.unknown_count), best.roots)
    return [*page.steps, compare(page, system, best.roots[0], verdict.asked[0])]
