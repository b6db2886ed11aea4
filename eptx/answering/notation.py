"""Writes values as the problem does: in fractions or decimals, and times of day as on a clock."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ..algebra.infix import format_value, to_infix
from ..algebra.nonlinear import Value
from ..algebra.system import Constant, Expression, Leaf, Number, System, Unknown
from ..reading.quantities import Quantity
from .clocks import clock_text, is_time_of_day

_LETTERS = "xyzuvwpqr"
_MOST_PLACES = 10


def json_number(value: Value) -> int | float:
    # Past 2^53 a float has no fractional part to offer, and far past it none exists.
    is_whole = isinstance(value, Fraction) and (value.denominator == 1 or abs(value) > 2**53)
    return round(value) if isinstance(value, Fraction) and is_whole else float(value)


def unknown_names(system: System, text: str, own_letters: Sequence[str] = ()) -> list[str]:
    """A noun problem's candidates, the letters of written maths, or else ours."""
    letters = [_LETTERS[i] if i < len(_LETTERS) else f"x{i}" for i in range(system.unknown_count)]
    return [text[start:end] for start, end in system.candidates] or list(own_letters) or letters


def is_decimal(quantity: Quantity) -> bool:
    return any(mark in quantity.text.lower() for mark in (".", ",", "point")) and "/" not in quantity.text


def has_short_decimal(value: Fraction) -> bool:
    return 10**_MOST_PLACES % value.denominator == 0


class Notation:
    """Prints a system's expressions. A worked result joins the text's quantities, so that it can be an operand."""

    def __init__(self, system: System, quantities: Sequence[Quantity], names: Sequence[str]) -> None:
        self._system = replace(system, query=None)
        self._given = quantities
        self.quantities = list(quantities)
        self.names = names
        parts = [quantities[index] for index in system.used_numbers() if quantities[index].value.denominator != 1]
        # "Half of 7 hours" doesn't make a problem one in fractions.
        has_fractions = any(not each.text.lower().endswith("half") for each in parts)
        self.in_fractions = has_fractions and not any(map(is_decimal, parts))

    @property
    def values(self) -> list[Fraction]:
        return [each.value for each in self.quantities]

    def number(self, value: Fraction) -> str:
        return str(value) if self.in_fractions or not has_short_decimal(value) else format_value(value)

    def result(self, value: Fraction, of: Expression) -> Number:
        """A leaf for the value of an expression."""
        is_clock = is_time_of_day(of, self._system, self.quantities)
        self.quantities.append(Quantity(self.number(value), 0, 0, value, clock=is_clock))
        return Number(len(self.quantities) - 1)

    def name(self, leaf: Leaf) -> str:
        if isinstance(leaf, Unknown):
            return self.names[leaf.index]
        if isinstance(leaf, Constant):
            return format_value(leaf.value)
        quantity = self.quantities[leaf.index]
        if quantity.clock:
            return clock_text(quantity.value, self._given, in_words=True)
        return format_value(quantity.value) if is_decimal(quantity) else str(quantity.value)

    def infix(self, expression: Expression) -> str:
        return to_infix(expression, self.name)

    def json_value(self, leaf: Number | Constant) -> int | float | str:
        if isinstance(leaf, Constant):
            return json_number(leaf.value)
        quantity = self.quantities[leaf.index]
        return clock_text(quantity.value, self._given) if quantity.clock else json_number(quantity.value)
