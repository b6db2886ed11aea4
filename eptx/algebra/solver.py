"""The exact solver. Its work is bounded by sizes, not by a timer, so the bound holds in any thread."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from .nonlinear import Value, is_negative, real_roots
from .operators import DIVIDE, ORD, POWER
from .polynomials import Polynomial, Quotient, TooMuchWork, degree
from .system import Constant, Expression, Number, Query, System, Unknown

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


class _Expansion:
    """Turns trees into polynomial equations, and notes what their divisions and roots assume."""

    def __init__(self, numbers: Sequence[Fraction], unknown_count: int) -> None:
        self.numbers = numbers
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
        result: Quotient = expression.operator.apply(left, right)
        return result

    def _power(self, base: Quotient, exponent: Fraction | None) -> Quotient:
        if exponent is None:
            raise TooMuchWork("an unknown stands in an exponent")
        if exponent < 0:
            self.nonzero.append(base.numerator)
        if exponent.denominator == 1:
            return base**exponent.numerator
        # A root is one more unknown: r = b^(p/q) becomes r^q = b^p.
        root = Quotient.of_unknown(self.count)
        if exponent.denominator % 2 == 0:
            self.nonnegative.append(self.count)
        self.count += 1
        self.equations.append((root**exponent.denominator - base**exponent.numerator).numerator)
        return root


def _eliminate(equations: Sequence[Polynomial], count: int) -> list[tuple[Value, ...]] | None:
    """Gauss-Jordan elimination: no root, one root, or None for infinitely many."""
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
    if any(row[-1] for row in rows[rank:]):
        return []
    return [tuple(-row[-1] for row in rows[:count])] if rank == count else None


def _value_at(polynomial: Polynomial, root: Sequence[Value]) -> Fraction:
    exact = [value for value in root if isinstance(value, Fraction)]
    return sum((factor * math.prod(exact[i] for i in monomial) for monomial, factor in polynomial.items()), Fraction(0))


def _roots(system: System, expansion: _Expansion) -> list[tuple[Value, ...]] | None:
    if max(len(system.equations), system.unknown_count) > MAX_EQUATIONS:
        raise TooMuchWork(f"there may be {MAX_EQUATIONS} equations and unknowns")
    for equation in system.equations:
        difference = expansion.expand(equation)
        expansion.equations.append(difference.numerator)
    if all(degree(equation) <= 1 for equation in expansion.equations):
        roots = _eliminate(expansion.equations, expansion.count)
        return roots and [root for root in roots if all(_value_at(each, root) for each in expansion.nonzero)]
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


def solve(system: System, numbers: Sequence[Fraction] = ()) -> Solution:
    """Solves `system` over the reals. `numbers` are the values of the text's quantities."""
    expansion = _Expansion(numbers, system.unknown_count)
    try:
        roots = _roots(system, expansion)
        wanted = expansion.expand(system.query.operand).constant if system.query else None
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
