"""Follows the chains that hold letters: a letter may label a sum, or be the unknown of the pupil's own equations."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, pairwise, product

from ...algebra.operators import EQUALS, POWER
from ...algebra.polynomials import degree
from ...algebra.solver import evaluate, expand, solve
from ...algebra.system import Constant, Expression, Leaf, Node, Number, System, Unknown, map_leaves
from .following import MAX_READINGS, Finding, Follower, Slip, is_rounded
from .lines import FRACTION, Chain, Side
from .meanings import exact, root_meanings
from .reference import Reference

_MOST_EQUATIONS = 4  # that are solved together
_MOST_WAITING = 6
_MOST_SYSTEMS = 6  # in one working; solving is the slow part


class LetterFollower(Follower):
    def __init__(self, reference: Reference) -> None:
        super().__init__(reference)
        self.waiting: list[Side] = []  # equations that don't yet settle their letters
        self._roots: list[dict[int, Fraction]] = [{}]  # each way to give the solved letters their values
        self._systems = 0
        self._stated: set[int] = set()  # the solved letters whose value has been written down

    def _open(self, side: Side) -> set[int]:
        return side.letters - set(self.letters)

    def follow(self, chain: Chain) -> None:
        sides = chain.sides
        if isinstance(sides[-1].expression, Unknown) and not isinstance(sides[0].expression, Unknown):
            sides = [sides[-1], *sides[:-1]]
        solved, first = set(self._roots[0]), sides[0].expression
        is_evaluation = len(self._roots) == 1 and not isinstance(first, Unknown)  # "3x = 27", after "x = 9"
        unstated = solved - self._stated if is_evaluation else solved
        known = [each for each in sides[1:] if not self._open(each)]
        if isinstance(first, Unknown) and first.index not in solved and known:
            earlier = self.letters.get(first.index)
            if earlier and not earlier.is_worked_out:  # "x = 13 * 2", and then "x = 26"
                known.insert(0, earlier.side)
            if finding := self.calculate(known, chain):
                self.letters[first.index] = finding
        elif not any(self._open(each) or each.letters & unstated for each in sides):
            self.calculate(sides, chain)
        elif len(sides) > 1:
            self._equate(sides, chain)

    def _equate(self, sides: Sequence[Side], chain: Chain) -> None:
        lettered, plain = [each for each in sides if each.letters], [each for each in sides if not each.letters]
        equations = [
            Side(Node(EQUALS, left.expression, right.expression), f"{left.text} = {right.text}", right.line)
            for left, right in pairwise(lettered + plain[:1])
        ]
        self.waiting += equations
        self._settle()
        result = self.calculate(plain, chain, is_judged=False) if plain else None
        first = sides[0].expression
        if result and isinstance(first, Unknown) and first.index in self.letters:
            meanings = self.letters[first.index].meanings
            self.record(replace(result, side=self.letters[first.index].side, meanings=meanings))
            if result.is_worked_out and result.value == self.letters[first.index].value:
                self._stated.add(first.index)

    def _settle(self) -> None:
        """Checks each waiting equation whose letters are known, and solves any that settle theirs."""
        while True:
            for equation in [each for each in self.waiting if not self._open(each)]:
                self.waiting.remove(equation)
                if not any(self._holds(equation, root) for root in self._roots):
                    self.slips.append(Slip(equation.line, f"{equation.text} does not follow from the lines before it"))
            recent = self.waiting[-_MOST_WAITING:]
            groups = (group for size in range(1, _MOST_EQUATIONS + 1) for group in combinations(recent, size))
            if not any(map(self._solve, groups)):
                return

    def _holds(self, equation: Side, root: dict[int, Fraction]) -> bool:
        def known(leaf: Leaf) -> Expression:
            return Constant(root[leaf.index]) if isinstance(leaf, Unknown) and leaf.index in root else leaf

        node = map_leaves(equation.expression, known)
        assert isinstance(node, Node)
        left, right = self.value(node.left), self.value(node.right)
        if left is None or right is None:
            return False
        return is_rounded(left, right) or is_rounded(right, left) or abs(left - right) < Fraction(1, 10**9)

    def _solve(self, group: Sequence[Side]) -> bool:
        letters = sorted(set().union(*map(self._open, group)))
        if len(letters) != len(group) or self._systems >= _MOST_SYSTEMS:
            return False
        operands: list[Expression] = []

        def slotted(part: Expression) -> Expression:
            if isinstance(part, Unknown) and part.index in letters:
                return Unknown(letters.index(part.index))
            if isinstance(part, Node) and part.name != FRACTION:
                return Node(
                    part.operator, slotted(part.left), part.right if _is_exponent(part) else slotted(part.right)
                )
            operands.append(part)
            return Number(len(operands) - 1)

        equations = [slotted(each.expression) for each in group]
        system = System(tuple(each for each in equations if isinstance(each, Node)), len(letters))
        values = [self.value(each) or Fraction(0) for each in operands]
        is_linear = all((each := expand(node, values)) and degree(each.numerator) <= 1 for node in system.equations)
        roots = solve(system, values).roots
        if roots or not is_linear:
            self._systems += 1
        if not roots:
            return False
        root = max(roots, key=lambda each: min(map(float, each)))  # the positive one, if there is one
        ranked = sorted(
            islice(product(*(enumerate(self.readings(each)) for each in operands)), 4096), key=_unlikeliness
        )
        choices = [[meaning for _, meaning in each] for each in ranked[: MAX_READINGS if is_linear else 2]]
        meanings = list(zip(*(root_meanings(system, each, root) for each in choices), strict=True))
        blamed = next((each for each in group if not self._fits_ours(each)), group[-1])
        for letter, value, own in zip(letters, root, meanings, strict=True):
            self.letters[letter] = Finding(blamed, exact(value), own, is_worked_out=False)
        self.findings.append(Finding(blamed, exact(root[0]), [each for own in meanings for each in own], False))
        self.mentions = []
        found = [dict(zip(letters, map(exact, each), strict=True)) for each in roots]
        self._roots = [before | each for before in self._roots for each in found][:MAX_READINGS]
        self.waiting = [each for each in self.waiting if each not in group]
        return True

    def _fits_ours(self, equation: Side) -> bool:
        """Whether it is true of some of our values, which tells the faulty one of several equations."""
        letters = sorted(self._open(equation))
        values = list(dict.fromkeys(each.value for each in self.reference.steps if each.value is not None))
        for choice in islice(product(values, repeat=len(letters)), 1000):
            if self._holds(equation, dict(zip(letters, choice, strict=True))):
                return True
        return False


def _is_exponent(node: Node) -> bool:
    return node.operator is POWER and evaluate(node.right) is not None


def _unlikeliness(choice: Sequence[tuple[int, object]]) -> int:
    return sum(place for place, _ in choice)
