"""Our own solution as meanings, and whether someone else's value is on the way to its answer."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice, permutations, product

from ...algebra import operators as op
from ...algebra.nonlinear import Value
from ...algebra.system import Constant, Expression, Node, Number, System, Unknown, leaves
from ...records import Reading
from .meanings import Meaning, Trial, apply, combined, constant, given, is_close, root_meanings
from .units import UNIT_FACTORS

_ARITHMETIC = (op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE)
_WHOLE_DIVISIONS = (op.FLOOR, op.CEIL, op.MOD)
_SLOPE_TOLERANCE = Fraction(1, 10**4)
_EASY_SHARES = (2, 4, 10, 20, 100)  # as divisors
_MOST_TERMS = 32  # of one step
_HALF, _HUNDRED = Fraction(1, 2), Fraction(100)
_PERCENT = re.compile(r" ?(?:%|per ?cent|퍼센트)")


class Reference:
    def __init__(
        self, system: System, reading: Reading, roots: Sequence[Sequence[Value]], asked: Sequence[int]
    ) -> None:
        self.system, self.quantities = system, reading.quantities
        self._text, quantities = reading.text, reading.quantities
        operators = {each.operator for each in system.nodes()}
        self.rounds = not operators.isdisjoint((*_WHOLE_DIVISIONS, op.ROUND))
        self.has_clocks = any(quantities[index].clock for index in system.used_numbers())
        # Multiples are listed and times are counted on, which is no arithmetic to compare.
        self.has_method = not self.has_clocks and operators.isdisjoint((op.GCD, op.LCM)) and bool(system.used_numbers())

        # Nothing in a pupil's working tells two equal numbers apart, so they vary together.
        self.given: dict[Fraction, Meaning] = {}
        for index, each in enumerate(quantities):
            self.given.setdefault(each.value, given(index, each.value))
        self._numbers = [self.given[each.value] for each in quantities]
        exponents = [leaf for each in system.nodes() if each.operator is op.POWER for leaf in leaves(each.right)]
        for leaf in exponents:
            if isinstance(leaf, Number):
                self._numbers[leaf.index] = constant(quantities[leaf.index].value)
        self.needed = frozenset().union(*(self._numbers[index].numbers for index in system.used_numbers()))

        self._needs_algebra = False
        self.steps: list[Meaning] = []
        self.asides: list[Meaning] = []  # the other results of a division that leaves a remainder
        self.answers: list[Meaning] = []
        for root in roots:
            unknowns = self._follow(root)
            self.answers += [unknowns[index] for index in asked]

    def _follow(self, root: Sequence[Value]) -> list[Meaning]:
        """Collects the steps, and returns the unknowns."""
        found: dict[Expression, Meaning] = {}

        def meaning(expression: Expression) -> Meaning:
            if isinstance(expression, Number):
                return self._numbers[expression.index]
            if isinstance(expression, Constant):
                return constant(expression.value)
            if expression not in found:
                assert isinstance(expression, Node)
                found[expression] = self._step(expression.operator, meaning(expression.left), meaning(expression.right))
            return found[expression]

        equations = [each for each in self.system.equations if each.operator is op.EQUALS]
        for _ in equations:
            for each in equations:
                for unknown, other in ((each.left, each.right), (each.right, each.left)):
                    is_ready = all(leaf in found for leaf in leaves(other) if isinstance(leaf, Unknown))
                    if isinstance(unknown, Unknown) and unknown not in found and is_ready:
                        found[unknown] = meaning(other)
        unknowns = [Unknown(index) for index in range(self.system.unknown_count)]
        if not all(each in found for each in unknowns):
            self._needs_algebra = True
            solved = root_meanings(System(tuple(equations), len(unknowns)), self._numbers, root)
            found = dict(zip(unknowns, solved, strict=True)) | found
        for each in equations:
            meaning(each.left), meaning(each.right)
        self.steps += dict.fromkeys(found.values())
        return [found[each] for each in unknowns]

    def _step(self, operator: op.Operator, left: Meaning, right: Meaning) -> Meaning:
        """A rounding that changes nothing and a choice between two values are not written down by anyone."""
        step = combined(operator, left, right)
        if operator in (op.MIN, op.MAX) or (operator is op.ROUND and step.value == left.value):
            return left if step.value == left.value else right
        if operator in _WHOLE_DIVISIONS:
            quotient, whole = combined(op.DIVIDE, left, right), combined(op.FLOOR, left, right)
            if operator is not op.MOD and step.value == quotient.value:
                return quotient
            self.steps.append(quotient)
            self.asides += [whole, combined(op.MULTIPLY, whole, right), combined(op.MOD, left, right)]
            if operator is op.CEIL:
                self.asides.append(combined(op.MULTIPLY, step, right))
        return step

    @cached_property
    def _shares(self) -> list[Fraction]:
        """The problem's percentages and fractions."""
        used = [self.quantities[index] for index in self.system.used_numbers()]
        percentages = [each.value / 100 for each in used if _PERCENT.match(self._text, each.end)]
        return percentages + [
            each.value for each in used if each.value < 1 or "/" in each.text or each.value % 1 == _HALF
        ]

    @cached_property
    def _constants(self) -> set[Fraction]:
        """Values that may be a constant even though the text has them: the 2 that halves, or the 12 of a year."""
        used = [self.quantities[index].value for index in self.system.used_numbers()]
        own = {leaf.value for leaf in self.system.leaves() if isinstance(leaf, Constant)}
        repeated = {value for value, count in Counter(used).items() if count > 1}
        terms = {Fraction(term) for each in self._shares for term in each.as_integer_ratio() if term != 100 * each}
        exponents = {each.value for each in self._numbers if not each.numbers and each.value is not None}
        halving = {Fraction(2)} if self._needs_algebra else set()
        return own | repeated | terms | exponents | halving | {Fraction(1), _HUNDRED}

    def is_share(self, value: Fraction) -> bool:
        """3/7 or 1/7, in a problem about sevenths."""
        return value < 1 and any(each.denominator == value.denominator for each in self._shares)

    def could_be_meant(self, value: Fraction) -> bool:
        return value in self.given or value in self._constants or any(each.value == value for each in self.steps)

    def readings(self, value: Fraction, is_worked_out: bool) -> list[Meaning]:
        """What a number in someone's working may stand for, besides an earlier result of theirs."""
        found = [self.given[value]] if value in self.given else []
        if value in self._constants or (found and not found[0].numbers <= self.needed):
            found.append(constant(value))
        if not is_worked_out:
            found += [each for each in self.steps + self.asides if each.value == value]
        if value in self.given or is_worked_out:
            return found
        if value in self._constants:
            return [*found, *(self._from_the_head(value) if self._shares else ())]
        return [*found, constant(value), *(() if found else self._from_the_head(value))]

    def _from_the_head(self, value: Fraction) -> Iterator[Meaning]:
        """One operation on two of the text's numbers, 10% of one, or a piece of one."""
        needed = {number: each for number, each in self.given.items() if each.numbers <= self.needed}
        for (first, left), (second, right) in permutations(needed.items(), 2):
            for operator in _ARITHMETIC:
                if (first < second or not operator.commutative) and apply(operator, first, second) == value:
                    yield combined(operator, left, right)
        # 82 - 37 may be counted up from 37, by way of 40.
        taken = [each.operands[1].value for each in self.answers if each.operator is op.SUBTRACT]
        tens = [math.ceil(each / 10) * 10 for each in taken if each and each in needed and each > 10]
        for number, each in needed.items():
            if not self._needs_algebra:
                yield from (piece for piece in _pieces(each, number, tens) if piece.value == value)
            if self._shares and value and number / value in _EASY_SHARES:
                yield combined(op.DIVIDE, each, constant(number / value))

    def is_step(self, meaning: Meaning) -> bool:
        """One of ours, or a check that leads back to a number of the text."""
        if not meaning.numbers:  # such as the 7 - 2 nights of a week that are no weekend
            return any(each.value == meaning.value and not each.numbers for each in self.steps)
        if meaning.value in self.given and meaning.means(self.given[meaning.value]):
            return True
        return any(map(meaning.means, self.steps + self.asides))

    def leads_on(self, meaning: Meaning) -> bool:
        """Whether a value that is no step of ours could be one of another sound method."""
        if meaning.value is None or not meaning.numbers or not meaning.numbers <= self.needed:
            return False
        if any(map(meaning.means, self._terms)):
            return True
        if meaning.value < 0 and all(each.value is None or each.value >= 0 for each in self.steps):
            return False
        goals = [each for each in self.steps if meaning.numbers <= each.numbers and each not in meaning.parts]
        constants = {each.value for each in meaning.operands if not each.numbers}
        is_made_up = not constants <= self._constants
        if not is_made_up and any(self._is_one_step_from(meaning, each) for each in goals):
            return True
        if constants and meaning.operator:
            return self._is_preparation(meaning)
        return any(_is_part_of(meaning, each) or _is_term_of(meaning, each) for each in goals)

    def likeliest_first(self, meanings: Sequence[Meaning]) -> list[Meaning]:
        """Without repeats. Only so many readings are kept, so those that make sense must come first."""
        distinct: dict[object, Meaning] = {}
        for each in meanings:
            borrowed = each.parts.intersection(self.steps)
            distinct.setdefault((each.numbers, each.at(each.trials()[1]), borrowed), each)
        if len(distinct) == 1:
            return list(distinct.values())
        return sorted(distinct.values(), key=lambda each: 0 if self.is_step(each) else 1 if self.leads_on(each) else 2)

    def _is_preparation(self, meaning: Meaning) -> bool:
        """A step with a constant towards a share: 1% or 10% of a price, one quarter of three, or 100 - 20."""
        left, right = meaning.operands
        value = right.value if left.numbers else left.value
        if meaning.operator is op.DIVIDE:
            divisors = {part for each in self._shares for part in (each.denominator, 10, 100)}
            return bool(left.numbers) and value in divisors
        if meaning.operator is op.MULTIPLY:
            return (value == _HUNDRED and value not in self.given) or any(
                value == each.numerator != 1 for each in self._shares
            )
        return value in (1, _HUNDRED) and len(meaning.numbers) == 1

    @cached_property
    def _terms(self) -> list[Meaning]:
        """What multiplying out our steps passes through: 40 * 7 and 5 * 7 for (40 - 5) * 7."""

        @cache
        def terms(meaning: Meaning) -> list[Meaning]:
            if meaning.operator not in _ARITHMETIC:
                return [meaning]
            left, right = meaning.operands
            if meaning.operator in (op.ADD, op.SUBTRACT):
                return [meaning, *terms(left), *terms(right)][:_MOST_TERMS]
            pairs = product(terms(left), terms(right) if meaning.operator is op.MULTIPLY else [right])
            return [combined(meaning.operator, *pair) for pair in islice(pairs, _MOST_TERMS)]

        return [term for step in self.steps for term in terms(step)]

    def _is_one_step_from(self, meaning: Meaning, goal: Meaning) -> bool:
        is_whole = _is_whole_tree(goal, meaning)
        if is_whole and any(each.means(goal) for each in meaning.operands):
            return False  # the next step would only undo this one
        others = [
            each
            for each in (*self.given.values(), *self.steps)
            if each is not goal and goal not in each.parts and each.numbers <= goal.numbers
        ]
        moves = [(each, meaning, other) for other in others for each in _ARITHMETIC]
        moves += [(each, other, meaning) for other in others for each in (op.SUBTRACT, op.DIVIDE)]
        moves += [(op.SUBTRACT, each, meaning) for each in goal.parts if not each.numbers]  # 180 - (72 + 41)
        for factor in UNIT_FACTORS if is_whole else (2, *UNIT_FACTORS):
            moves += [(each, meaning, constant(factor)) for each in (op.MULTIPLY, op.DIVIDE)]
        return any(
            is_close(apply(operator, left.value, right.value), goal.value)
            and combined(operator, left, right).means(goal)
            for operator, left, right in moves
        )


def _pieces(meaning: Meaning, number: Fraction, tens: Sequence[int]) -> Iterator[Meaning]:
    """What mental methods make of a number: its decimals, itself in another unit, or its distance from a ten."""
    if number.denominator != 1:
        decimals = combined(op.SUBTRACT, meaning, constant(number // 1))
        yield decimals
        yield from (combined(op.MULTIPLY, each, constant(by)) for each in (meaning, decimals) for by in UNIT_FACTORS)
        return
    yield from (combined(op.DIVIDE, meaning, constant(by)) for by in UNIT_FACTORS if number % by or by > 1000)
    if number > 10:
        yield combined(op.SUBTRACT, meaning, constant(number // 10 * 10))
        for ten in map(constant, tens):
            yield from (combined(op.SUBTRACT, meaning, ten), combined(op.SUBTRACT, ten, meaning))


def _is_whole_tree(goal: Meaning, meaning: Meaning) -> bool:
    """Whether `goal` is plain arithmetic on the numbers of `meaning` and no others."""
    return goal.numbers == meaning.numbers and all(each.operator or not each.parts for each in (goal, *goal.parts))


def _slope_ratios(meaning: Meaning, goal: Meaning, trial: Trial) -> dict[int, Fraction | None]:
    return {
        number: apply(op.DIVIDE, goal.slope(number, trial), meaning.slope(number, trial)) for number in meaning.numbers
    }


def _agree(ratios: Sequence[Fraction | None]) -> bool:
    return all(each and is_close(each, ratios[0], _SLOPE_TOLERANCE) for each in ratios)


def _is_part_of(meaning: Meaning, goal: Meaning) -> bool:
    """Whether `goal` depends on these numbers only through `meaning`, as 16 - 3 - 4 does through 3 + 4."""
    trials = meaning.trials()[1:3]
    ratios = [list(_slope_ratios(meaning, goal, each).values()) for each in trials]
    if meaning.numbers == goal.numbers:
        # With no number left to bring in, 4 / 12 must not pass as a part of 12 / 4.
        both = ratios[0] + ratios[1]
        return _agree(both) and all(each and each > 0 for each in both) and not goal.operator
    return len(meaning.numbers) > 1 and all(map(_agree, ratios))


def _is_term_of(meaning: Meaning, goal: Meaning) -> bool:
    """Whether it is a term of `goal` multiplied out, as 16 * 2 is of (16 - 3) * 2."""
    if meaning.operator not in (op.MULTIPLY, op.DIVIDE) or meaning.numbers == goal.numbers:
        return False
    first, second = (_slope_ratios(meaning, goal, each) for each in meaning.trials()[1:3])
    return any(_agree([first[number], second[number]]) for number in meaning.numbers)
