"""What each step of a solved program comes to, described for the verifier, which can't do arithmetic."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from ..algebra.nonlinear import Value
from ..algebra.operators import POWER, Kind
from ..algebra.polynomials import bits
from ..algebra.program import Operand, Result, Step
from ..algebra.system import Constant, Number, Unknown

FEATURE_COUNT = 14
_MOST_BITS = 256  # no story's step is larger, and reused results could square it again and again


def step_values(program: Sequence[Step], numbers: Sequence[Fraction], root: Sequence[Value]) -> list[Fraction | None]:
    """An equation has the value of its sides. None is for a step that has no rational value."""
    values: list[Fraction | None] = []
    unknowns = [each if isinstance(each, Fraction) else None for each in root]
    declared = iter(unknowns)

    def value_of(operand: Operand) -> Fraction | None:
        match operand:
            case Constant(value):
                return value
            case Number(index):
                return numbers[index]
            case Unknown(index):
                return unknowns[index]
            case Result(step):
                return values[step]
        return None

    for step in program:
        value, operands = None, list(map(value_of, step.operands))
        if step.operator.result is Kind.UNKNOWN:
            value = next(declared)
        elif step.operator.result is Kind.EQUATION:
            value = operands[0]
        elif step.operator.apply and step.operator is not POWER and None not in operands:
            value = step.operator.apply(*operands)
        values.append(value if value is not None and bits(value) <= _MOST_BITS else None)
    return values


def value_features(value: Fraction | None, numbers: Sequence[Fraction], uses: int) -> list[float]:
    """`uses` counts the steps that take this number or result."""
    usage: list[float] = [uses == 0, uses == 1, uses > 1]
    if value is None:
        return usage + [0.0] * (FEATURE_COUNT - len(usage))
    size = math.log10(abs(value.numerator) + value.denominator) - math.log10(value.denominator)
    return [
        *usage,
        value.denominator == 1,
        value.denominator != 1 and 100 % value.denominator == 0,
        100 % value.denominator != 0,
        value < 0,
        value == 0,
        0 < value < 1,
        value % 5 == 0,
        value in numbers,
        value > max(numbers, default=0),
        min(size, 8) / 2,
        size > 5,
    ]


def describe(
    program: Sequence[Step], numbers: Sequence[Fraction], root: Sequence[Value]
) -> tuple[list[list[float]], list[list[float]]]:
    """The features of each of the text's numbers, and of each step but END."""
    uses = Counter(operand for step in program for operand in step.operands)
    values = step_values(program[:-1], numbers, root)
    return (
        [value_features(each, numbers, uses[Number(index)]) for index, each in enumerate(numbers)],
        [value_features(each, numbers, uses[Result(index)]) for index, each in enumerate(values)],
    )
