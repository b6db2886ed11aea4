"""Programs from worked answers in GSM8K's style: calculator notes such as `<<48/2=24>>`, and then `#### 72`."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ..algebra.infix import ParseError, format_value, parse_expression, to_infix
from ..algebra.operators import ADD, DIVIDE, MULTIPLY, SUBTRACT
from ..algebra.solver import evaluate
from ..algebra.system import Constant, Expression, Leaf, Node, Unknown, leaves, map_leaves, map_nodes
from ..reading.quantities import Quantity

_NOTE = re.compile(r"<<([^<>=]+)=([^<>=]+)>>")
_RESULT = re.compile(r"=\s*\$?(-?\d[\d,]*(?:\.\d+)?|\.\d+)(?![\d/])")
_SYMBOL = re.compile(r"\d[\d,]*(?:\.\d+)?%?|\.\d+|[-+*()×÷–]|(?<![a-z])x(?![a-z])|/(?!\s*[a-z])", re.IGNORECASE)
_LONGEST_SUM = 40  # symbols
_ONE, _HUNDRED = Constant(Fraction(1)), Constant(Fraction(100))


def final_answer(worked: str) -> str:
    return worked.rpartition("####")[2].strip()


def _no_names(name: str) -> Expression:
    raise ParseError(f"{name} is no number")


def _checked(expression: str, result: str, fractions: set[Fraction]) -> Expression | None:
    try:
        parsed = parse_expression(expression.lstrip("+"), _no_names, fractions)
        stated = evaluate(parse_expression(result, _no_names))
    except ParseError:
        return None
    value = evaluate(parsed)
    is_right = value is not None and stated is not None and abs(value - stated) <= Fraction(1, 10**6)
    return parsed if is_right and isinstance(parsed, Node) else None


def _sums(line: str, fractions: set[Fraction]) -> Iterator[Expression | None]:
    """A line's notes or, where it has none, the sums among its words."""
    if notes := _NOTE.findall(line):
        yield from (_checked(expression, result, fractions) for expression, result in notes)
        return
    for result in _RESULT.finditer(line):
        symbols = _SYMBOL.findall(line[: result.start()].rpartition("=")[2])[-_LONGEST_SUM:]
        symbols = ["*" if each in "xX" else re.sub(r"(.+)%", r"(\1/100)", each) for each in symbols]
        endings = (re.sub(r" ?/ ?", "/", " ".join(symbols[start:])) for start in range(len(symbols)))
        yield next(filter(None, (_checked(each, result[1], fractions) for each in endings)), None)


class _Steps:
    """Ties each literal to an earlier result or to the text. A step stands as the unknown with its index."""

    def __init__(self, text: str, quantities: Sequence[Quantity]) -> None:
        self.numbers = [each.value for each in quantities]
        self.percents = {each.value for each in quantities if re.match(r"\s?(?:%|per ?cent|cent)", text[each.end :])}
        self.expressions: list[Expression] = []
        self.values: list[Fraction | None] = []
        self.taken: list[Leaf] = []

    def _literal(self, leaf: Leaf) -> Expression:
        assert isinstance(leaf, Constant)
        results = [Unknown(index) for index, value in enumerate(self.values) if value == leaf.value]
        waiting = [each for each in results if each not in self.taken]
        if waiting or (results and leaf.value not in self.numbers):
            self.taken.append((waiting or results)[-1])
            return self.taken[-1]
        if leaf.value in self.numbers or leaf.value.denominator == 1:
            return leaf
        for percent in sorted(self.percents):
            share = Node(DIVIDE, Constant(percent), _HUNDRED)
            for form in (share, Node(ADD, _ONE, share), Node(SUBTRACT, _ONE, share)):
                if evaluate(form) == leaf.value:
                    return form
        return leaf

    def _as_share(self, node: Node) -> Node:
        """Notes write "half" as `/2`."""
        divisor = node.right.value if isinstance(node.right, Constant) else None
        if node.operator is DIVIDE and divisor and divisor not in self.numbers and 1 / divisor in self.numbers:
            return Node(MULTIPLY, node.left, Constant(1 / divisor))
        return node

    def add(self, expression: Expression) -> None:
        self.expressions.append(map_nodes(map_leaves(expression, self._literal), self._as_share))
        self.values.append(evaluate(expression))

    def needed_for(self, last: int) -> list[int]:
        needed = {last}
        for index in range(last, -1, -1):
            if index in needed:
                needed |= {leaf.index for leaf in leaves(self.expressions[index]) if isinstance(leaf, Unknown)}
        return sorted(needed - {last})


def _name(leaf: Leaf) -> str:
    return format_value(leaf.value) if isinstance(leaf, Constant) else f"s{leaf.index}"


def program_fields(text: str, quantities: Sequence[Quantity], worked: str, answer: Fraction) -> dict[str, Any] | None:
    """A label's `let` and `equations`, or None if no step gives the answer."""
    steps = _Steps(text, quantities)
    fractions = {each.value for each in quantities if each.value.denominator != 1}
    for line in worked.splitlines():
        for expression in filter(None, _sums(line, fractions)):
            steps.add(expression)
    finals = [index for index, value in enumerate(steps.values) if value == answer]
    if not finals:
        return None
    return {
        "let": {f"s{index}": to_infix(steps.expressions[index], _name) for index in steps.needed_for(finals[-1])},
        "equations": [f"x = {to_infix(steps.expressions[finals[-1]], _name)}"],
    }
