"""Finds the unknowns as a textbook does: calculate what can be, undo operations on both sides, and substitute."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce

from ...algebra.infix import has_unknown, in_reading_order
from ...algebra.nonlinear import Value
from ...algebra.operators import ADD, DIVIDE, EQUALS, MULTIPLY, POWER, SUBTRACT
from ...algebra.polynomials import ONE, Monomial, Polynomial, TooMuchWork, add, degree, multiply
from ...algebra.solver import evaluate, expand
from ...algebra.system import Constant, Expression, Node, System, Unknown, is_too_large, leaves, map_leaves
from .arithmetic import Page

_UNDOING = {
    ADD: (SUBTRACT, "subtract {} from both sides"),
    SUBTRACT: (ADD, "add {} to both sides"),
    MULTIPLY: (DIVIDE, "divide both sides by {}"),
    DIVIDE: (MULTIPLY, "multiply both sides by {}"),
}


def _needed(equations: Sequence[Node], wanted: Sequence[Unknown]) -> list[Node]:
    """Without each equation that only serves to find an unknown that nobody wants."""
    holders = [{leaf for leaf in leaves(each) if isinstance(leaf, Unknown)} for each in equations]
    counts = Counter(unknown for held in holders for unknown in held)
    for place, held in enumerate(holders):
        if any(counts[unknown] == 1 and unknown not in wanted for unknown in held):
            return _needed([*equations[:place], *equations[place + 1 :]], wanted)
    return list(equations)


def _sides(equation: Node) -> list[tuple[Expression, Expression]]:
    return [(equation.left, equation.right), (equation.right, equation.left)]


def _can_be_undone(expression: Expression) -> bool:
    """For an expression that holds its unknown once."""
    if not isinstance(expression, Node):
        return True
    inner = expression.left if has_unknown(expression.left) else expression.right
    return expression.operator in _UNDOING and _can_be_undone(inner)


class _Working:
    def __init__(self, page: Page, equations: list[Node], wanted: Sequence[Unknown]) -> None:
        self.page, self.notation = page, page.notation
        self.wanted = wanted
        self.equations = equations
        self.set_aside: list[Node] = []  # `y = 55 - x` waits here for x
        self.origins: dict[Node, str] = {}  # how an equation came about, if it is not the model's own
        self._shown: dict[Node, Node] = {}

    def _tree(self, polynomial: Polynomial) -> Expression:
        """The highest powers first, but opening with a positive term where there is one."""
        terms = sorted(polynomial.items(), key=lambda term: (-len(term[0]), term[0])) or [((), Fraction(0))]
        terms.insert(0, terms.pop(next((place for place, (_, factor) in enumerate(terms) if factor > 0), 0)))
        tree = self._term(*terms[0])
        for monomial, factor in terms[1:]:
            tree = Node(ADD if factor > 0 else SUBTRACT, tree, self._term(monomial, abs(factor)))
        return tree

    def _term(self, monomial: Monomial, factor: Fraction) -> Expression:
        parts: list[Expression] = [
            Unknown(index) if power == 1 else Node(POWER, Unknown(index), Constant(Fraction(power)))
            for index, power in Counter(monomial).items()
        ]
        if factor != 1 or not parts:
            parts.insert(0, self.notation.result(factor, Constant(factor)))
        return reduce(partial(Node, MULTIPLY), parts)

    def _multiplied_out(self, equation: Node) -> tuple[Polynomial, Polynomial, bool] | None:
        """The two sides, and whether a denominator with an unknown had to be cleared. It writes no line."""
        known = map_leaves(equation, lambda leaf: self.page.found.get(leaf, leaf))
        assert isinstance(known, Node)
        left, right = expand(known.left, self.notation.values), expand(known.right, self.notation.values)
        if not left or not right:
            return None
        try:
            sides = multiply(left.numerator, right.denominator), multiply(right.numerator, left.denominator)
            add(*sides, -1)
        except TooMuchWork:
            return None
        return *sides, left.denominator is not ONE or right.denominator is not ONE

    def _difference(self, equation: Node) -> Polynomial:
        sides = self._multiplied_out(equation)
        return add(sides[0], sides[1], -1) if sides else {}

    def _show(self, equation: Node) -> Node:
        """Writes it with the values found so far, unless it stands on the page like that."""
        shown = in_reading_order(Node(EQUALS, self.page.reduced(equation.left), self.page.reduced(equation.right)))
        if self._shown.get(equation) != shown:
            origin = "put in what is known" if equation in self._shown else self.origins.get(equation)
            self.page.write_equation(origin or "write the equation", shown.left, shown.right)
            self._shown[equation] = shown
        return shown

    def _finding(self, action: str, unknown: Unknown) -> str:
        phrase = self.page.phrases[unknown.index]
        return f"{action} to find {phrase}" if phrase else action

    def calculate(self) -> bool:
        """An unknown that stands alone opposite known values."""
        for equation in self.equations + self.set_aside[::-1]:
            for unknown, other in _sides(equation):
                if self.page.open_unknowns(equation) != [unknown] or not isinstance(unknown, Unknown):
                    continue
                lines = len(self.page.steps)
                result = self.page.settled(other, unknown)
                value = evaluate(result, self.notation.values)
                if value is None:
                    continue
                if len(self.page.steps) == lines:
                    self.page.state(unknown, value, self.page.phrases[unknown.index] or "the value")
                self.page.found[unknown] = self.notation.result(value, unknown)
                return True
        return False

    def isolate(self) -> bool:
        """A linear equation with one unknown."""
        for equation in self.equations:
            unknowns = self.page.open_unknowns(equation)
            if len(set(unknowns)) != 1 or degree(self._difference(equation)) != 1:
                continue
            shown = self._show(equation)
            left, right = shown.left, shown.right
            if len(unknowns) > 1 or not _can_be_undone(left):
                left, right = self._collect(shown)
            self._undo(left, right, unknowns[0])
            return True
        return False

    def _collect(self, equation: Node) -> tuple[Expression, Expression]:
        """Leaves the unknown once, on the left, with a positive factor if there is a choice."""
        sides = self._multiplied_out(equation)
        assert sides
        left, right, is_cleared = sides
        [monomial] = [each for each in add(left, right, -1) if each]
        simplified = Node(EQUALS, self._tree(left), self._tree(right))
        if self.notation.infix(simplified) != self.notation.infix(equation):
            action = "cross-multiply" if is_cleared else "multiply out and collect like terms"
            self.page.write_equation(action, simplified.left, simplified.right)
        if monomial not in left or left[monomial] < right.get(monomial, left[monomial]):
            left, right = right, left
        moved = {each: factor for each, factor in right.items() if each}
        if not moved:
            return self._tree(left), self._tree(right)
        is_negative = all(factor < 0 for factor in moved.values())
        term = self._tree(add({}, moved, -1) if is_negative else moved)
        action = _UNDOING[SUBTRACT if is_negative else ADD][1].format(self.notation.infix(term))
        collected = self._tree(add(left, moved, -1)), self._tree(add(right, moved, -1))
        self.page.write_equation(action, *collected)
        return collected

    def _undo(self, left: Expression, right: Expression, unknown: Unknown) -> None:
        right = self.page.settled(right)
        if not isinstance(left, Node):
            last = self.page.steps[-1]  # collecting the terms has left the unknown alone
            last["explanation"] = self._finding(last["explanation"], unknown)
        while isinstance(left, Node):
            is_first = has_unknown(left.left)
            inner, known = (left.left, left.right) if is_first else (left.right, left.left)
            known = self.page.settled(known)
            if is_first or left.operator.commutative:
                inverse, action = _UNDOING[left.operator]
                action, working = action.format(self.notation.infix(known)), Node(inverse, right, known)
            else:
                first = _UNDOING[left.operator][1].format(self.notation.infix(inner))
                second = "subtract" if left.operator is SUBTRACT else "divide by"
                action = f"{first}, then {second} {self.notation.infix(right)}"
                working = Node(left.operator, known, right)
            value = evaluate(working, self.notation.values)
            assert value is not None  # the equation is linear, so nothing here divides by zero
            left, right = inner, self.notation.result(value, working)
            line = " = ".join(map(self.notation.infix, (left, working, right)))
            self.page.write(self._finding(action, unknown) if left == unknown else action, line, right)
        value = evaluate(right, self.notation.values)
        assert value is not None
        self.page.found[unknown] = self.notation.result(value, unknown)

    def _pivots(self) -> Iterable[tuple[tuple[int, ...], Node, Unknown]]:
        """The unknowns that an equation gives in terms of others, each after how awkward it would be."""
        for equation in self.equations:
            difference, unknowns = self._difference(equation), self.page.open_unknowns(equation)
            for unknown in dict.fromkeys(unknowns):
                if [each for each in difference if unknown.index in each] == [(unknown.index,)]:
                    is_alone = unknown in (equation.left, equation.right) and unknowns.count(unknown) == 1
                    has_factor = abs(difference[unknown.index,]) != 1
                    size = degree(difference), len(set(unknowns))
                    yield (not is_alone, *size, has_factor, unknown in self.wanted), equation, unknown

    def substitute(self) -> bool:
        pivot = min(self._pivots(), key=lambda each: each[0], default=None)
        if not pivot:
            return False
        (needs_rearranging, *_), equation, unknown = pivot
        for each in self.equations:
            if each not in self.origins and self.page.open_unknowns(each):
                self._show(each)
        shown, name = self._show(equation), self.notation.name(unknown)
        other = shown.right if shown.left == unknown else shown.left
        if needs_rearranging:
            difference = self._difference(shown)
            factor = difference.pop((unknown.index,))
            other = self._tree(add({}, difference, -1) if factor > 0 else difference)
            if abs(factor) != 1:
                other = Node(DIVIDE, other, self._term((), abs(factor)))
            self.page.write_equation(f"rearrange for {name}", unknown, other)
        self.equations.remove(equation)
        self.set_aside.append(Node(EQUALS, unknown, other))
        for place, each in enumerate(self.equations):
            if unknown in leaves(each):
                ready = self._shown.get(each, each)
                changed = map_leaves(ready, lambda leaf: other if leaf == unknown else leaf)
                assert isinstance(changed, Node)
                self.equations[place] = changed
                earlier = self.origins.get(each)
                self.origins[changed] = f"{earlier} and {name}" if earlier else f"substitute for {name}"
        return not any(map(is_too_large, self.equations))

    def quote_roots(self, roots: Sequence[Sequence[Value]]) -> bool:
        """What isn't linear is left to the solver. True if the working can go on from what it found."""
        waiting = [each for each in self.equations if self.page.open_unknowns(each)]
        unknowns = list(dict.fromkeys(leaf for each in waiting for leaf in self.page.open_unknowns(each)))
        for equation in waiting:
            shown = self._show(equation)
            if len(unknowns) == 1 and (difference := self._difference(shown)):
                sign = 1 if difference[max(difference, key=len)] > 0 else -1
                tidy = Node(EQUALS, self._tree(add({}, difference, sign)), Constant(Fraction(0)))
                is_bare_power = isinstance(shown.left, Node) and shown.left.operator is POWER
                if self.notation.infix(tidy) != self.notation.infix(shown) and not is_bare_power:
                    self.page.write_equation("bring every term to one side", tidy.left, tidy.right)
        goes_on = len(roots) == len(unknowns) == 1 and isinstance(roots[0][unknowns[0].index], Fraction)
        stated = unknowns if goes_on else [each for each in self.wanted if each not in self.page.found]
        for root in roots:
            for unknown in stated:
                self.page.state(unknown, root[unknown.index], self._finding("solve", unknown))
        return goes_on


def work_out(page: Page, system: System, asked: Iterable[int], roots: Sequence[Sequence[Value]]) -> None:
    """Writes steps until every asked unknown has its value."""
    wanted = [Unknown(index) for index in asked]
    working = _Working(page, _needed(system.equations, wanted), wanted)
    while not all(each in page.found for each in wanted):
        if not (working.calculate() or working.isolate() or working.substitute() or working.quote_roots(roots)):
            break
