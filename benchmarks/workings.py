"""Writes a label's own steps as a pupil might: rearranged, cut short or corrupted, and in several notations."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from eptx.algebra import operators as op
from eptx.algebra.infix import format_value, to_infix
from eptx.algebra.solver import evaluate
from eptx.algebra.system import Constant, Expression, Leaf, Node, Number, Unknown, map_leaves, map_nodes, nodes
from eptx.datasets_scripts.problem import Problem

SIGNS = (
    {"*": " * ", "/": " / "},
    {"*": " x ", "/": " ÷ "},
    {"*": " × ", "/": " ÷ ", "-": " − "},
    {"*": "x", "/": "÷", "+": "+", "-": "-", "=": "="},
    {"*": " times ", "/": " divided by ", "+": " plus ", "-": " minus "},
)
FRAMES = ("{}", "{}", "Then {}.", "So that makes {} in all", "Step {n}: {}", "{n}) {}", "amount = {}", "- {}")
ENDINGS = ("", "", "Answer: {}", "So the answer is {}.", "{}")
_OPPOSITES = {op.ADD: op.SUBTRACT, op.SUBTRACT: op.ADD, op.MULTIPLY: op.DIVIDE, op.DIVIDE: op.MULTIPLY}


@dataclass(frozen=True)
class Working:
    kind: str
    text: str
    verdict: str
    line: int | None = None


def _value(expression: Expression) -> Fraction:
    value = evaluate(expression)
    if value is None:
        raise ZeroDivisionError
    return value


def _regrouped(node: Node) -> Expression:
    """(a - b) - c as a - (b + c), (a / b) * c as (a * c) / b, (a + b) * c as a * c + b * c, or b + a."""
    left, operator, right = node.left, node.operator, node.right
    if isinstance(left, Node) and left.operator is operator is op.SUBTRACT:
        return Node(op.SUBTRACT, left.left, Node(op.ADD, left.right, right))
    if isinstance(left, Node) and (left.operator, operator) in ((op.DIVIDE, op.MULTIPLY), (op.ADD, op.SUBTRACT)):
        regrouped = Node(left.operator, Node(operator, left.left, right), left.right)
        return regrouped if all(_value(each) >= 0 for each in nodes(regrouped)) else node
    if isinstance(left, Node) and left.operator in (op.ADD, op.SUBTRACT) and operator in (op.MULTIPLY, op.DIVIDE):
        return Node(left.operator, Node(operator, left.left, right), Node(operator, left.right, right))
    return Node(operator, right, left) if operator.commutative else node


class _Writer:
    def __init__(self, chance: random.Random, unit: str) -> None:
        self.chance, self.unit = chance, unit
        self.signs, self.frame = chance.choice(SIGNS), chance.choice(FRAMES)

    def sum(self, expression: Expression) -> str:
        text = to_infix(expression, lambda leaf: format_value(leaf.value) if isinstance(leaf, Constant) else "n")
        for sign, spelling in self.signs.items():
            text = text.replace(f" {sign} ", spelling)
        return text

    def amount(self, value: Fraction) -> str:
        number = f"{int(value):,}" if value.denominator == 1 else format_value(value)
        return f"${number}" if self.unit == "$" else f"{number} {self.unit}".strip()

    def lines(self, tree: Expression, slip_at: int | None = None) -> tuple[list[str], Fraction]:
        """One for each operation, and the last value. A slip is carried on."""
        written: dict[Expression, Fraction] = {}
        lines = []
        for place, node in enumerate(dict.fromkeys(nodes(tree))):
            left, right = (Constant(written[each]) if each in written else each for each in (node.left, node.right))
            value = _value(Node(node.operator, left, right))
            written[node] = value + (self.chance.choice((1, 2, 10)) if place == slip_at else 0)
            result = self.amount(written[node]) if node is tree else format_value(written[node])
            line = f"{self.sum(Node(node.operator, left, right))} = {result}"
            if node.operator in (op.FLOOR, op.CEIL):
                division = Node(op.DIVIDE, left, right)
                line = f"{self.sum(division)} = {round(float(_value(division)), 2)}, so {result}"
            lines.append(self.frame.format(line, n=place + 1))
        return lines, written[tree]

    def whole(self, tree: Expression, slip_at: int | None = None) -> str:
        lines, value = self.lines(tree, slip_at)
        return "\n".join([*lines, self.chance.choice(ENDINGS).format(self.amount(value))]).strip()

    def running(self, tree: Expression) -> str:
        """4 x 9 = 36 - 7 = 29"""
        assert isinstance(tree, Node)
        if not isinstance(tree.left, Node):
            return f"{self.sum(tree)} = {format_value(_value(tree))}"
        rest = self.sum(Node(tree.operator, Constant(_value(tree.left)), tree.right))
        return f"{self.running(tree.left).rpartition(' = ')[0]} = {rest} = {format_value(_value(tree))}"


def _arithmetic(tree: Node, writer: _Writer, chance: random.Random) -> Iterator[Working]:
    steps, answer = list(dict.fromkeys(nodes(tree))), _value(tree)
    yield Working("as labelled", writer.whole(tree), "right")
    regrouped = map_nodes(tree, _regrouped)
    yield Working("rearranged", writer.whole(regrouped), "right")
    if all(each.operator in _OPPOSITES for each in steps):
        yield Working("in one line", f"x = {writer.sum(regrouped)} = {writer.amount(answer)}", "right")
        yield Working("running chain", writer.running(tree), "right")
    for kind, own in (("cut short", tree), ("rearranged and cut short", regrouped)):
        lines, own_steps = writer.lines(own)[0], list(dict.fromkeys(nodes(own)))
        count = chance.randrange(1, len(lines)) if len(lines) > 1 else 0
        if count and all(_value(each) != answer for each in own_steps[:count]):
            yield Working(kind, "\n".join(lines[:count]), "unfinished")
    place = chance.choice([place for place, each in enumerate(steps) if each.operator in _OPPOSITES] or [-1])
    if place < 0:
        return
    yield Working("slip", writer.whole(tree, place), "slip", place + 1)
    faulty = replace(steps[place], operator=_OPPOSITES[steps[place].operator])
    wrong = map_nodes(tree, lambda node: faulty if node == steps[place] else node)
    if _value(wrong) != answer:
        yield Working("wrong operation", writer.whole(wrong), "wrong", place + 1)
    part = Fraction(chance.randrange(int(answer) // 3, int(answer) // 2 + 1)) if answer > 20 else None
    if part and tree.operator is not op.ADD:
        unsound = Node(op.ADD, Constant(answer - part), Constant(part))
        yield Working("right number, unsound", writer.whole(unsound), "wrong", 1)


def _algebra(problem: Problem, equations: list[Expression], chance: random.Random) -> Iterator[Working]:
    letters = chance.choice(("xyzuvwpqr", "abcdefghk", "mnpqrstuv", "shcdtbkwz"))
    root = [Fraction(each) for each in problem.roots[0]]

    def name(leaf: Leaf) -> str:
        return format_value(leaf.value) if isinstance(leaf, Constant) else letters[leaf.index]

    def typed(equation: Expression) -> str:
        text = to_infix(equation, name)
        for letter in letters:
            for digit in "0123456789":
                text = text.replace(f"{digit} * {letter}", f"{digit}{letter}") if "/" not in text else text
        return text

    set_up = "\n".join(map(typed, equations))
    ending = [f"{letters[index]} = {format_value(root[index])}" for index in problem.asked]
    yield Working("equations", "\n".join([set_up, *ending]), "right")
    yield Working("equations, cut short", set_up, "unfinished")
    slip = f"{letters[problem.asked[0]]} = {format_value(root[problem.asked[0]] + 1)}"
    yield Working("equations, slip", f"{set_up}\n{slip}", "slip", len(equations) + 1)


def workings(problem: Problem, chance: random.Random) -> list[Working]:
    """None for a noun problem, or for one that needs a clock, a root or an operator that has no pupil's sign."""
    system = problem.system
    signed = (*_OPPOSITES, op.EQUALS, op.FLOOR, op.CEIL)
    if not system or system.candidates or any(each.clock for each in problem.quantities):
        return []
    if not problem.asked or len(problem.roots) != 1 or any(each.operator not in signed for each in system.nodes()):
        return []

    def by_value(leaf: Leaf) -> Leaf:
        return Constant(problem.quantities[leaf.index].value) if isinstance(leaf, Number) else leaf

    equations = [map_leaves(each, by_value) for each in system.equations]
    first = equations[0]
    assert isinstance(first, Node)
    tree = first.right if isinstance(first.left, Unknown) else None
    try:
        if len(equations) == 1 and isinstance(tree, Node) and evaluate(tree) is not None:
            unit = (problem.units[0] if problem.units else None) or ""
            return list(_arithmetic(tree, _Writer(chance, "" if unit == "%" else unit), chance))
        is_plain = all(each.operator not in (op.FLOOR, op.CEIL) for each in system.nodes())
        return list(_algebra(problem, equations, chance)) if is_plain else []
    except ZeroDivisionError:  # a corrupted step may divide by zero
        return []
