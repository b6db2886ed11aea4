"""The page that steps are written on, and the lines that only calculate."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TypedDict

from ...algebra import operators as op
from ...algebra.infix import format_value, has_unknown
from ...algebra.nonlinear import Value
from ...algebra.solver import value_of
from ...algebra.system import Constant, Expression, Node, Number, System, Unknown, leaves, worked_steps
from ..notation import Notation, has_short_decimal, json_number

# For a step that the model did not name. With a call it also opens the line.
_RESULTS = {
    op.ADD: "the sum",
    op.SUBTRACT: "the difference",
    op.MULTIPLY: "the product",
    op.DIVIDE: "the quotient",
    op.POWER: "the power",
    op.FLOOR: "the quotient, rounded down",
    op.CEIL: "the quotient, rounded up",
    op.MOD: "the remainder",
    op.ROUND: "the rounded value",
    op.GCD: "the greatest common factor",
    op.LCM: "the least common multiple",
    op.MIN: "the least",
    op.MAX: "the greatest",
}


class Step(TypedDict):
    explanation: str
    equation: str
    value: int | float | str | None  # None on a line that only rearranges


def _operands(expression: Expression, operator: op.Operator) -> list[Expression]:
    if isinstance(expression, Node) and expression.operator is operator:
        return _operands(expression.left, operator) + _operands(expression.right, operator)
    return [expression]


def _meaningless_parts(system: System) -> Iterator[Expression]:
    """What is nothing in the story: `80 * 25` in `80 * 25 / 100`, `15 / 60` in `15 / 60 * 100`, a formula's `1 / 2`."""
    for node in system.nodes():
        if node.operator is op.DIVIDE and node.left == Constant(Fraction(1)) and isinstance(node.right, Constant):
            yield node
        inner = node.left
        is_scaled = isinstance(inner, Node) and {node.operator, inner.operator} == {op.MULTIPLY, op.DIVIDE}
        if is_scaled and node.right == Constant(Fraction(100)):
            yield inner


def _decimal_begun(value: Fraction) -> str:
    return format_value(value) if has_short_decimal(value) else f"{format_value(Fraction(int(value * 100), 100))}..."


class Page:
    def __init__(
        self, system: System, notation: Notation, phrases: Sequence[str | None], respell: Callable[[str], str]
    ) -> None:
        self.notation = notation
        self.phrases = phrases
        self.steps: list[Step] = []
        self.found: dict[Expression, Number] = {}  # the steps and unknowns that have had their line
        self._inline = (set(system.nodes()) - set(worked_steps(system))) | set(_meaningless_parts(system))
        self._names = {each: respell(each.name) for each in system.nodes() if each.name}

    def open_unknowns(self, expression: Expression) -> list[Unknown]:
        """With their repeats."""
        return [leaf for leaf in leaves(expression) if isinstance(leaf, Unknown) and leaf not in self.found]

    def write(self, explanation: str, equation: str, value: Expression | None = None) -> None:
        shown = self.notation.json_value(value) if isinstance(value, Number | Constant) else None
        self.steps.append({"explanation": explanation, "equation": equation, "value": shown})

    def write_equation(self, explanation: str, left: Expression, right: Expression) -> None:
        self.write(explanation, self.notation.infix(Node(op.EQUALS, left, right)), right)

    def state(self, unknown: Unknown, value: Value, explanation: str) -> None:
        """Gives an unknown its value, on a line with no arithmetic."""
        left = self.notation.name(unknown)
        if isinstance(value, Fraction):
            self.found[unknown] = self.notation.result(value, unknown)
            self.write(explanation, f"{left} = {self.notation.name(self.found[unknown])}", self.found[unknown])
        else:
            equation = f"{left} = {value}, about {float(value):.6g}"
            self.steps.append({"explanation": explanation, "equation": equation, "value": json_number(value)})

    def reduced(self, expression: Expression) -> Expression:
        """With a value in place of each part that has a line of its own, which is written if it is not yet there."""
        if isinstance(expression, Node) and expression not in self._inline:
            return self.settled(expression)
        return self.with_operands_reduced(expression)

    def with_operands_reduced(self, expression: Expression) -> Expression:
        if expression in self.found:
            return self.found[expression]
        if not isinstance(expression, Node):
            return expression
        return Node(expression.operator, self.reduced(expression.left), self.reduced(expression.right))

    def settled(self, expression: Expression, result: Unknown | None = None) -> Expression:
        """Its value if it has a rational one. `result` is the unknown that it equals, and names its line."""
        ready = self.with_operands_reduced(expression)
        if not isinstance(ready, Node) or has_unknown(ready):
            return ready
        value = value_of(ready, self.notation.values)
        if not isinstance(value, Fraction):
            return ready
        assert isinstance(expression, Node)
        leaf = self.found[expression] = self.notation.result(value, result or ready)
        phrase = self.phrases[result.index] if result else None
        self.write(phrase or self._names.get(expression) or self._kind(ready), self._line(ready, leaf), leaf)
        return leaf

    def _kind(self, node: Node) -> str:
        if node.operator is op.POWER:
            exponent = value_of(node.right, self.notation.values)
            if isinstance(exponent, Fraction) and exponent.numerator == 1 < exponent.denominator:
                return "the root"
        return _RESULTS[node.operator]

    def _line(self, node: Node, result: Number) -> str:
        infix, operator, value = self.notation.infix, node.operator, self.notation.name(result)
        if operator.notation is op.Notation.INFIX:
            return f"{infix(node)} = {value}"
        if operator is op.ROUND:
            return f"{infix(node.left)} to the nearest {infix(node.right)} = {value}"
        if operator.commutative:
            *others, last = map(infix, _operands(node, operator))
            return f"{_RESULTS[operator].removeprefix('the ')} of {', '.join(others)} and {last} = {value}"
        division = Node(op.DIVIDE, node.left, node.right)
        quotient = value_of(division, self.notation.values)
        assert isinstance(quotient, Fraction)
        if operator is op.MOD:
            return f"{infix(division)} = {quotient // 1} remainder {value}"
        if quotient.denominator == 1:
            return f"{infix(division)} = {value}"
        rounding = f"rounded {'up' if operator is op.CEIL else 'down'} to {value}"
        if node.right == Constant(Fraction(1)):
            return f"{infix(node.left)}, {rounding}"
        return f"{infix(division)} = {_decimal_begun(quotient)}, {rounding}"
