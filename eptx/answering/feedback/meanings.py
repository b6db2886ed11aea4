"""What a value means: how it would change if the problem had other numbers.

`(16 - 3) * 2` and `16 * 2 - 3 * 2` mean the same, and `16 + 10` does not. Only the numbers that an expression shows are
varied to compare it, so `48 / 4` means a quarter of 48, and `13 * 2` is sound from someone who found 13 in their head.
"""

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ...algebra.nonlinear import Value
from ...algebra.operators import POWER, Operator
from ...algebra.polynomials import MAX_BITS, bits
from ...algebra.solver import solve, value_of
from ...algebra.system import Constant, Node, System

ROUNDS = (0, 1, 2)  # of varied numbers; more than one, since rounding can hide a difference
_NUDGE = Fraction(1, 10**6)


class Trial(NamedTuple):
    """Which of the problem's numbers are changed."""

    varied: frozenset[int] = frozenset()
    round: int = 0
    nudged: int | None = None  # changed by a hair, for a slope


class Meaning:
    def __init__(
        self, compute: Callable[[Trial], Fraction | None], parts: Sequence["Meaning"] = (), number: int | None = None
    ) -> None:
        self._compute = cache(compute)
        own = () if number is None else (number,)
        self.numbers: frozenset[int] = frozenset(own).union(*(each.numbers for each in parts))
        self.parts: frozenset[Meaning] = frozenset(parts).union(*(each.parts for each in parts))
        self.operator: Operator | None = None
        self.operands: Sequence[Meaning] = parts
        self.value = self.at(Trial())

    def at(self, trial: Trial) -> Fraction | None:
        varied = trial.varied & self.numbers
        nudged = trial.nudged if trial.nudged in self.numbers else None
        return self._compute(Trial(varied, trial.round if varied else 0, nudged))

    def slope(self, number: int, trial: Trial) -> Fraction | None:
        before, after = self.at(trial), self.at(trial._replace(nudged=number))
        return None if before is None or after is None else (after - before) / _NUDGE

    def trials(self) -> list[Trial]:
        return [Trial(), *(Trial(self.numbers, each) for each in ROUNDS)]

    def means(self, other: "Meaning") -> bool:
        """False of a value that shows none of the problem's numbers, or that was made from `other` itself."""
        is_borrowed = bool(other.parts) and other in self.parts
        if not self.numbers or is_borrowed or not is_close(self.value, other.value):
            return False
        pairs = [(self.at(each), other.at(each)) for each in self.trials()]
        return all(is_close(*pair) for pair in pairs if None not in pair)


def is_close(first: Fraction | None, second: Fraction | None, tolerance: Fraction = Fraction(1, 10**11)) -> bool:
    """An irrational value is only held to a float's precision."""
    if first is None or second is None:
        return False
    return first == second or abs(first - second) <= tolerance * max(abs(first), abs(second))


def constant(value: Fraction | int) -> Meaning:
    return Meaning(lambda trial: Fraction(value))


def given(number: int, value: Fraction) -> Meaning:
    def compute(trial: Trial) -> Fraction:
        result = value
        if trial.varied:
            chance = random.Random(number * len(ROUNDS) + trial.round)
            result = value * Fraction(chance.randrange(700, 1400), 1009) + Fraction(chance.randrange(1, 50), 1009)
        return result if trial.nudged is None else result + _NUDGE

    return Meaning(compute, number=number)


def apply(operator: Operator, left: Fraction | None, right: Fraction | None) -> Fraction | None:
    """None if it has no value, or one too large to work with."""
    if left is None or right is None:
        return None
    if operator is POWER:
        power = value_of(Node(POWER, Constant(left), Constant(right)))
        return None if power is None else exact(power)
    assert operator.apply
    try:
        result: Fraction = operator.apply(left, right)
    except ZeroDivisionError:
        return None
    return result if bits(result) <= MAX_BITS else None


def combined(operator: Operator, left: Meaning, right: Meaning) -> Meaning:
    if operator is POWER and right.value is not None:
        right = constant(right.value)  # a varied exponent would make every power a root
    meaning = Meaning(lambda trial: apply(operator, left.at(trial), right.at(trial)), (left, right))
    meaning.operator = operator
    return meaning


def root_meanings(system: System, numbers: Sequence[Meaning], root: Sequence[Value]) -> list[Meaning]:
    """For each unknown. Of several roots, a trial takes the one that is nearest to `root`."""
    near = [exact(each) for each in root]
    used = system.used_numbers()
    parts = [numbers[index] for index in used]

    @cache
    def solved(trial: Trial) -> Sequence[Fraction] | None:
        values = [each.at(trial) if index in used else Fraction(0) for index, each in enumerate(numbers)]
        known = [each for each in values if each is not None]
        found = solve(system, known).roots if len(known) == len(values) else ()
        roots = [[exact(each) for each in root] for root in found]
        return min(roots, key=lambda root: sum(abs(a - b) for a, b in zip(root, near, strict=True)), default=None)

    def unknown(index: int) -> Meaning:
        return Meaning(lambda trial: values[index] if (values := solved(trial)) else None, parts)

    return [unknown(index) for index in range(system.unknown_count)]


def exact(value: Value) -> Fraction:
    return value if isinstance(value, Fraction) else Fraction(float(value))
