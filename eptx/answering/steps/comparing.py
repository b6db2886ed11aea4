"""The last step of a noun problem, which picks one of its candidates."""

from collections.abc import Sequence
from itertools import pairwise

from ...algebra.nonlinear import Value
from ...algebra.operators import FIND
from ...algebra.solver import evaluate
from ...algebra.system import Query, System, Unknown
from ..notation import Notation
from .arithmetic import Page, Step

_PLACES = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ")


def _place(query: Query, notation: Notation, ends: tuple[str, str]) -> tuple[str, bool]:
    """In words, and whether it is counted from the top."""
    rank = int(evaluate(query.operand, notation.values) or 1)
    ordinal = _PLACES[abs(rank) - 1] if abs(rank) <= len(_PLACES) else f"{abs(rank)}th "
    return f"the {ordinal}{ends[rank < 0]}", rank < 0


def compare(page: Page, system: System, root: Sequence[Value], answer: int) -> Step:
    assert system.query
    names = page.notation.names

    def shown(index: int) -> str:
        leaf = page.found.get(Unknown(index))
        return page.notation.name(leaf) if leaf else str(root[index])

    if system.query.operator is FIND:
        explanation, equation = f"the one whose value is {shown(answer)}", f"{names[answer]} = {shown(answer)}"
        return {"explanation": explanation, "equation": equation, "value": names[answer]}
    explanation, is_falling = _place(system.query, page.notation, ("smallest", "largest"))
    ranked = sorted(range(len(root)), key=lambda index: float(root[index]), reverse=is_falling)
    pieces = []
    for place, index in enumerate(ranked):
        if place:
            pieces.append("=" if root[index] == root[ranked[place - 1]] else ">" if is_falling else "<")
        pieces.append(f"{names[index]} ({shown(index)})")
    return {"explanation": explanation, "equation": " ".join(pieces), "value": names[answer]}


def order(system: System, notation: Notation, places: Sequence[Value], answer: int) -> list[Step]:
    """For candidates that have no values. Those whose order the text leaves open are listed together."""
    assert system.query
    names = notation.names
    explanation, _ = _place(system.query, notation, ("lowest", "highest"))
    falling = sorted(range(len(places)), key=lambda index: float(places[index]), reverse=True)
    stated = {(each.left, each.right) for each in system.equations}
    if stated.issuperset(pairwise(map(Unknown, falling))):
        groups = [[index] for index in falling]
    else:
        middle = falling.index(answer)
        groups = [falling[:middle], [answer], falling[middle + 1 :]]
    chain = " > ".join(", ".join(names[index] for index in group) for group in groups if group)
    facts: list[Step] = [
        {"explanation": "from the text", "equation": notation.infix(each), "value": None} for each in system.equations
    ]
    return [*facts, {"explanation": f"{explanation} in the order", "equation": chain, "value": names[answer]}]
