"""Follows a working line by line: checks its arithmetic, and carries what each value means into the later lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import dropwhile, islice, product
from typing import NamedTuple

from ...algebra import operators as op
from ...algebra.infix import format_value
from ...algebra.system import Constant, Expression, Node, Unknown, leaves
from .lines import FRACTION, Chain, Side
from .meanings import Meaning, apply, combined, constant, is_close
from .reference import Reference
from .units import UNIT_FACTORS

MAX_READINGS = 24  # of one expression, whose every number may stand for several things
_MOST_PLACES = 12


@dataclass(frozen=True)
class Finding:
    """A value that the working arrives at."""

    side: Side
    value: Fraction  # as written, so wrong after a slip
    meanings: Sequence[Meaning]
    is_worked_out: bool = True


@dataclass(frozen=True)
class Slip:
    line: int
    message: str


def is_rounded(written: Fraction, true: Fraction, to_any_place: bool = False) -> bool:
    """Whether `written` is `true`, or is a long decimal cut or rounded. `to_any_place` also allows 5 for 4.5."""
    if is_close(written, true):
        return True
    places = next((each for each in range(_MOST_PLACES) if (written * 10**each).denominator == 1), None)
    if places is None:
        return False
    unit = Fraction(1, 10**places)
    if to_any_place:
        return abs(written - true) < unit
    is_long = (true * 100).denominator != 1
    error = abs(written) - abs(true)
    return is_long and written * true > 0 and (-unit < error <= unit / 2 if places else abs(error) < Fraction(1, 200))


class _Progress(NamedTuple):
    """How far a chain has come."""

    origin: Side  # the sum that is being worked out
    side: Side  # its latest form
    value: Fraction
    meanings: Sequence[Meaning]


class Follower:
    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self.findings: list[Finding] = []
        self.slips: list[Slip] = []
        self.mentions: list[Side] = []  # the bare numbers since the last finding
        self.letters: dict[int, Finding] = {}
        self._results: dict[Fraction, list[Meaning]] = {}

    def value(self, expression: Expression) -> Fraction | None:
        if isinstance(expression, Node):
            return apply(expression.operator, self.value(expression.left), self.value(expression.right))
        if isinstance(expression, Unknown):
            return self.letters[expression.index].value
        assert isinstance(expression, Constant)
        return expression.value

    def is_accounted_for(self, value: Fraction) -> bool:
        return value in self._results or value in self.reference.given

    def _number_readings(self, value: Fraction) -> list[Meaning]:
        rounded = [each for true, group in self._results.items() if is_rounded(value, true) for each in group]
        own = self._results.get(value, rounded)
        return own + self.reference.readings(value, bool(own))

    def readings(self, expression: Expression) -> list[Meaning]:
        """What it may mean, likeliest first."""
        if isinstance(expression, Unknown):
            return list(self.letters[expression.index].meanings)
        if isinstance(expression, Constant):
            return self._number_readings(expression.value)[:MAX_READINGS]
        assert isinstance(expression, Node)
        pairs = product(enumerate(self.readings(expression.left)), enumerate(self.readings(expression.right)))
        likeliest = sorted(pairs, key=lambda pair: pair[0][0] + pair[1][0])
        found = [
            combined(expression.operator, left, right) for (_, left), (_, right) in islice(likeliest, MAX_READINGS)
        ]
        value = self.value(expression)
        if expression.name == FRACTION and value is not None and value.denominator != 1:
            whole = self._number_readings(value)
            found = whole + found if self.is_accounted_for(value) else found + whole
        return self.reference.likeliest_first(found)[:MAX_READINGS]

    def record(self, finding: Finding, is_judged: bool = True) -> None:
        self._remember(finding.value, finding.meanings)
        if self.slips and self.reference.rounds:  # rounded, it is no longer a value of ours
            for operator, whole in ((op.FLOOR, math.floor(finding.value)), (op.CEIL, math.ceil(finding.value))):
                self._remember(Fraction(whole), [combined(operator, each, constant(1)) for each in finding.meanings])
        if is_judged:
            self.findings.append(finding)
            self.mentions = []

    def _remember(self, value: Fraction, meanings: Sequence[Meaning]) -> None:
        self._results[value] = list(dict.fromkeys([*meanings, *self._results.get(value, [])]))[:MAX_READINGS]

    def _agrees(self, written: Fraction, so_far: _Progress, chain: Chain) -> bool:
        """Someone who wrote 3.33 for 10 / 3 may go on to write 3.33 * 3 = 10."""
        is_loose = chain.is_rough or (self.reference.rounds and so_far.value.denominator != 1)
        unrounded = [each.value for each in so_far.meanings[:1] if each.value is not None and not self.slips]
        return any(is_rounded(written, each, is_loose) for each in (so_far.value, *unrounded))

    def calculate(self, sides: Sequence[Side], chain: Chain, is_judged: bool = True) -> Finding | None:
        """Follows `4 x 9 = 36`, `2 * (3 + 4) = 2 * 7 = 14` or the running `4 x 9 = 36 - 7 = 29`, to its last value."""
        if len(sides) > 1 and self._names_a_share(*sides[:2]):
            sides = sides[1:]
        if all(each.is_number for each in sides) or (len(sides) == 1 and sides[0].is_result):
            return self._mention(sides[-1], is_judged)
        if sides[0].is_number:  # 26 = 13 x 2
            sides = sides[::-1] if len(sides) == 2 else list(dropwhile(lambda each: each.is_number, sides))
        values = [value for each in sides if (value := self.value(each.expression)) is not None]
        if len(values) < len(sides):
            faulty = next(each for each in sides if self.value(each.expression) is None)
            self.slips.append(Slip(faulty.line, f"{faulty.text} can't be worked out"))
            return None
        if chain.remainder is not None and (finding := self._divide_with_remainder(sides, chain.remainder)):
            return finding

        so_far = _Progress(sides[0], sides[0], values[0], self.readings(sides[0].expression))
        for side, written in zip(sides[1:], values[1:], strict=True):
            if side.percentage is not None and self._agrees(side.percentage, so_far, chain):
                written = side.percentage  # the sign is only a unit: 100 - 20 = 80%
            carried = self._carried(so_far, side, written, chain)
            if carried is not None:
                if not self._agrees(carried, so_far, chain):
                    self.slips.append(Slip(side.line, f"{so_far.side.text} is not {format_value(carried)}"))
                self.record(Finding(so_far.origin, carried, so_far.meanings), is_judged)
                so_far = _Progress(side, side, written, self.readings(side.expression))
                continue
            if self._agrees(written, so_far, chain):
                self._remember(so_far.value, so_far.meanings)  # unrounded
            elif chain.converts or (side.text.endswith("million") and written == so_far.value * 10**6):
                self._convert(so_far, written, is_judged)
                return self._mention(sides[-1], is_judged)
            else:
                self.slips.append(Slip(side.line, f"{so_far.side.text} is not {side.text}"))
            so_far = so_far._replace(side=side, value=written)

        finding = Finding(so_far.origin, so_far.value, so_far.meanings, so_far.side.is_result)
        self.record(finding, is_judged)
        if so_far.side.percentage is not None:
            self._remember_scaled(so_far, so_far.side.percentage)
            self._mention(so_far.side, is_judged)
        return finding

    def _names_a_share(self, share: Side, amount: Side) -> bool:
        """`3/4 = $15` says what three quarters come to."""
        part, value = self.value(share.expression), self.value(amount.expression)
        return share.is_result and part is not None and self.reference.is_share(part) and (value or 0) > 1

    def _carried(self, so_far: _Progress, side: Side, written: Fraction, chain: Chain) -> Fraction | None:
        """The result so far, right or wrong, if `side` runs on from it and is not the same sum in another form."""
        first, is_equal = next(leaves(side.expression)), self._agrees(written, so_far, chain)
        if not isinstance(first, Constant) or side.is_number or (is_equal and side.is_result):
            return None
        if self._agrees(first.value, so_far, chain):
            return first.value
        if is_equal or side.is_result or chain.converts:
            return None
        operands = list(leaves(so_far.side.expression))
        is_nearer = first not in operands and abs(first.value - so_far.value) < abs(written - so_far.value)
        return first.value if len(operands) == 2 or is_nearer else None

    def _remember_scaled(self, so_far: _Progress, written: Fraction) -> None:
        if so_far.value and written != so_far.value:
            factor = constant(written / so_far.value)
            self._remember(written, [combined(op.MULTIPLY, each, factor) for each in so_far.meanings])

    def _convert(self, so_far: _Progress, written: Fraction, is_judged: bool) -> None:
        """Keeps the 225 of `3 x 75c = 225c = $2.25`. A sum that itself mixes units can't be checked."""
        is_rescaled = any(written * each == so_far.value or written == so_far.value * each for each in UNIT_FACTORS)
        if so_far.side.is_result or is_rescaled:
            self.record(Finding(so_far.origin, so_far.value, so_far.meanings), is_judged)
            self._remember_scaled(so_far, written)

    def _mention(self, side: Side, is_judged: bool) -> Finding | None:
        value = self.value(side.expression)
        if value is None or not side.is_result:
            return None
        if is_judged:
            self.mentions.append(side)
        return Finding(side, value, self.readings(side.expression))

    def _divide_with_remainder(self, sides: Sequence[Side], remainder: Fraction) -> Finding | None:
        division, written = sides[0].expression, self.value(sides[-1].expression)
        if not (isinstance(division, Node) and division.operator is op.DIVIDE) or written is None:
            return None
        whole, rest = (Node(each, division.left, division.right) for each in (op.FLOOR, op.MOD))
        if (self.value(whole), self.value(rest)) != (written, remainder):
            message = f"{sides[0].text} is not {sides[-1].text} remainder {format_value(remainder)}"
            self.slips.append(Slip(sides[-1].line, message))
        quotient = Finding(sides[0], written, self.readings(whole) + self.readings(division))
        self.record(Finding(sides[0], remainder, self.readings(rest) + self.readings(division)))
        self.record(quotient)
        return quotient
