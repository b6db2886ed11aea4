"""The exact solver. Its work is bounded by sizes, not by a timer, so the bound holds in any thread."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from .nonlinear import Value, is_negative, real_roots
from .operators import DIVIDE, EQUALS, GREATER, ORD, POWER
from .orders import places
from .polynomials import Polynomial, Quotient, TooMuchWork, degree
from .system import Constant, Expression, Node, Number, Query, System, Unknown, leaves

MAX_EQUATIONS = 32


class Outcome(Enum):
    UNIQUE = "the equations have one solution"
    SEVERAL = "the equations have several roots"
    NONE = "the equations have no solution"
    MANY = "the equations have infinitely many solutions"
    REFUSED = "the equations are past the solver's limits"
    UNDECIDED = "the values single out no candidate"


@dataclass(frozen=True)
class Solution:
    outcome: Outcome
    roots: tuple[tuple[Value, ...], ...] = ()
    candidate: int | None = None  # the unknown that answers a noun problem
    detail: str = ""

    @property
    def solved(self) -> bool:
        return self.outcome in (Outcome.UNIQUE, Outcome.SEVERAL)

    @property
    def message(self) -> str:
        return f"{self.outcome.value}: {self.detail}" if self.detail else self.outcome.value


class _NotYetKnown(TooMuchWork):
    """An unknown stands where only a number can."""


def _exact_root(value: Fraction | None, index: int) -> Fraction | None:
    """A float's root finds it, so the value must be one that a float holds exactly."""
    if value is None or not 0 <= value < 10**15 or value.denominator >= 10**15 or index > 9:
        return None
    root = Fraction(*(round(part ** (1 / index)) for part in value.as_integer_ratio()))
    return root if root**index == value else None


class _Expansion:
    """Turns trees into polynomial equations, and notes what their divisions and roots assume."""

    def __init__(self, numbers: Sequence[Fraction], unknown_count: int, known: Mapping[int, Fraction]) -> None:
        self.numbers = numbers
        self.known = known
        self.count = unknown_count
        self.equations: list[Polynomial] = []
        self.nonzero: list[Polynomial] = []
        self.nonnegative: list[int] = []

    def expand(self, expression: Expression) -> Quotient:
        if isinstance(expression, Unknown):
            return Quotient.of_unknown(expression.index)
        if isinstance(expression, Number):
            return Quotient.of_value(self.numbers[expression.index])
        if isinstance(expression, Constant):
            return Quotient.of_value(expression.value)
        left, right = self.expand(expression.left), self.expand(expression.right)
        if expression.operator is POWER:
            return self._power(left, right.constant)
        if expression.operator is DIVIDE and right.constant is None:
            self.nonzero.append(right.numerator)
        assert expression.operator.apply
        if expression.operator.needs_known_operands:
            operands = self._number(left), self._number(right)
            if None in operands:
                raise _NotYetKnown(f"{expression.operator.symbol} needs numbers, and is given an unknown")
            return Quotient.of_value(expression.operator.apply(*operands))
        result: Quotient = expression.operator.apply(left, right)
        return result

    def _number(self, quotient: Quotient) -> Fraction | None:
        """Its value, if an earlier stage has found all of its unknowns."""
        parts = quotient.numerator, quotient.denominator
        if not all(index in self.known for part in parts for monomial in part for index in monomial):
            return None
        return _value_at(quotient.numerator, self.known) / _value_at(quotient.denominator, self.known)

    def _power(self, base: Quotient, exponent: Fraction | None) -> Quotient:
        if exponent is None:
            raise TooMuchWork("an unknown stands in an exponent")
        if exponent < 0:
            self.nonzero.append(base.numerator)
        if exponent.denominator == 1:
            return base**exponent.numerator
        if (exact := _exact_root(base.constant, exponent.denominator)) is not None:
            return Quotient.of_value(exact) ** exponent.numerator
        # A root is one more unknown: r = b^(p/q) becomes r^q = b^p.
        root = Quotient.of_unknown(self.count)
        if exponent.denominator % 2 == 0:
            self.nonnegative.append(self.count)
        self.count += 1
        self.equations.append((root**exponent.denominator - base**exponent.numerator).numerator)
        return root


def _reduced(equations: Sequence[Polynomial], count: int) -> tuple[list[list[Fraction]], int]:
    """Gauss-Jordan elimination: the rows, each with its constant term last, and their rank."""
    columns: list[tuple[int, ...]] = [*((index,) for index in range(count)), ()]
    rows = [[equation.get(column, Fraction(0)) for column in columns] for equation in equations]
    rank = 0
    for column in range(count):
        found = next((index for index in range(rank, len(rows)) if rows[index][column]), None)
        if found is None:
            continue
        pivot = [entry / rows[found][column] for entry in rows[found]]
        rows[found], rows[rank] = rows[rank], pivot
        for index, row in enumerate(rows):
            if index != rank and row[column]:
                rows[index] = [entry - row[column] * above for entry, above in zip(row, pivot, strict=True)]
        rank += 1
    return rows, rank


def _eliminate(equations: Sequence[Polynomial], count: int) -> list[tuple[Value, ...]] | None:
    """No root, one root, or None for infinitely many."""
    rows, rank = _reduced(equations, count)
    if any(row[-1] for row in rows[rank:]):
        return []
    return [tuple(-row[-1] for row in rows[:count])] if rank == count else None


def _value_at(polynomial: Polynomial, point: Mapping[int, Any]) -> Fraction:
    return sum((factor * math.prod(point[i] for i in monomial) for monomial, factor in polynomial.items()), Fraction(0))


def _settled(equations: Sequence[Polynomial], count: int) -> dict[int, Fraction]:
    """The unknowns that the linear ones among `equations` leave one value for."""
    rows, rank = _reduced([each for each in equations if degree(each) <= 1], count)
    return {row.index(Fraction(1)): -row[-1] for row in rows[:rank] if sum(map(bool, row[:-1])) == 1}


def _expand(system: System, numbers: Sequence[Fraction]) -> _Expansion:
    """In stages: a call such as `ceil(x / 4)` waits until the other equations have settled its unknowns."""
    if max(len(system.equations), system.unknown_count) > MAX_EQUATIONS:
        raise TooMuchWork(f"there may be {MAX_EQUATIONS} equations and unknowns")
    known: dict[int, Fraction] = {}
    while True:
        expansion, waiting = _Expansion(numbers, system.unknown_count, known), None
        for equation in system.equations:
            try:
                difference = expansion.expand(equation)
                expansion.equations.append(difference.numerator)
            except _NotYetKnown as error:
                waiting = error
        if not waiting:
            return expansion
        settled = _settled(expansion.equations, expansion.count)
        settled = {index: value for index, value in settled.items() if index < system.unknown_count}
        if len(settled) <= len(known):
            raise waiting
        known = settled


def _roots(system: System, expansion: _Expansion) -> list[tuple[Value, ...]] | None:
    if all(degree(equation) <= 1 for equation in expansion.equations):
        roots = _eliminate(expansion.equations, expansion.count)
        return roots and [
            root for root in roots if all(_value_at(each, dict(enumerate(root))) for each in expansion.nonzero)
        ]
    roots = real_roots(expansion.equations, expansion.nonzero, expansion.count)
    return roots and [
        root[: system.unknown_count] for root in roots if not any(is_negative(root[i]) for i in expansion.nonnegative)
    ]


def _answer_query(query: Query, wanted: Fraction | None, root: tuple[Value, ...]) -> Solution:
    def undecided(detail: str) -> Solution:
        return Solution(Outcome.UNDECIDED, (root,), detail=detail)

    values = [value if isinstance(value, Fraction) else Fraction(float(value)) for value in root]
    if wanted is None:
        return undecided("the question's rank or value is not a known number")
    if query.operator is ORD:
        if wanted.denominator != 1 or not 1 <= abs(wanted) <= len(values):
            return undecided(f"rank {wanted} is out of range for {len(values)} candidates")
        wanted = sorted(values)[int(wanted) - (wanted > 0)]
    matches = [index for index, value in enumerate(values) if value == wanted]
    if len(matches) != 1:
        return undecided(f"{len(matches)} candidates tie at {wanted}" if matches else f"none has the value {wanted}")
    return Solution(Outcome.UNIQUE, (root,), matches[0])


def _solve_order(system: System, wanted: Fraction | None) -> Solution:
    """A candidate's value is the lowest place that it may have."""
    pairs = [
        (each.left.index, each.right.index)
        for each in system.equations
        if each.operator is GREATER and isinstance(each.left, Unknown) and isinstance(each.right, Unknown)
    ]
    if len(pairs) < len(system.equations) or not (system.query and system.query.operator is ORD):
        return Solution(Outcome.REFUSED, detail="`>` only ranks candidates, and can't be mixed with `=`")
    possible = places(pairs, system.unknown_count)
    if possible is None:
        return Solution(Outcome.NONE, detail="the order contradicts itself")
    root = tuple(Fraction(each.start) for each in possible)
    place = wanted + len(root) + 1 if wanted and wanted < 0 else wanted
    certain = [index for index, each in enumerate(possible) if list(each) == [place]]
    if not certain:
        return Solution(Outcome.UNDECIDED, (root,), detail=f"the order leaves rank {wanted} open")
    return Solution(Outcome.UNIQUE, (root,), certain[0])


def expand(expression: Expression, numbers: Sequence[Fraction] = ()) -> Quotient | None:
    """Multiplied out. None if it holds an inexact root, divides by zero or is past the limits."""
    expansion = _Expansion(numbers, 0, {})
    try:
        quotient = expansion.expand(expression)
    except (ZeroDivisionError, TooMuchWork):
        return None
    return None if expansion.equations else quotient


def evaluate(expression: Expression, numbers: Sequence[Fraction] = ()) -> Fraction | None:
    """The value of plain arithmetic. None if it holds an unknown, or wherever `expand` gives none."""
    if any(isinstance(leaf, Unknown) for leaf in leaves(expression)):
        return None
    quotient = expand(expression, numbers)
    return quotient.constant if quotient else None


def value_of(expression: Expression, numbers: Sequence[Fraction] = ()) -> Value | None:
    """Like `evaluate`, but it takes inexact roots too, which is slow."""
    value = evaluate(expression, numbers)
    if value is not None or any(isinstance(leaf, Unknown) for leaf in leaves(expression)):
        return value
    roots = solve(System((Node(EQUALS, Unknown(0), expression),), 1), numbers).roots
    return roots[0][0] if len(roots) == 1 else None


def solve(system: System, numbers: Sequence[Fraction] = ()) -> Solution:
    """Solves `system` over the reals. `numbers` are the values of the text's quantities."""
    wanted = evaluate(system.query.operand, numbers) if system.query else None
    if any(each.operator is GREATER for each in system.equations):
        return _solve_order(system, wanted)
    try:
        roots = _roots(system, _expand(system, numbers))
    except ZeroDivisionError:
        return Solution(Outcome.NONE, detail="they divide by zero")
    except TooMuchWork as error:
        return Solution(Outcome.REFUSED, detail=str(error))
    if not roots:
        return Solution(Outcome.MANY if roots is None else Outcome.NONE)
    if not system.query:
        return Solution(Outcome.UNIQUE if len(roots) == 1 else Outcome.SEVERAL, tuple(roots))
    if len(roots) > 1:
        return Solution(Outcome.UNDECIDED, tuple(roots), detail="the equations have several roots")
    return _answer_query(system.query, wanted, roots[0])
