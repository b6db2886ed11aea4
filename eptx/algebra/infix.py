"""Infix notation: a parser, and a printer whose output parses back to the same meaning."""

import re
from collections.abc import Callable, Container
from fractions import Fraction

from .operators import ADD, DIVIDE, EQUALS, MULTIPLY, POWER, SUBTRACT, by_symbol
from .system import Constant, Expression, Leaf, Node, Number, Unknown

MAX_TOKENS = 200
_LITERAL = r"\d{1,3}(?:,\d{3}){1,30}(?!\d)(?:\.\d{1,100})?|\d{0,100}\.\d{1,100}|\d{1,100}"
_TOKEN = re.compile(rf"(?P<literal>{_LITERAL})|(?P<name>\{{[^{{}}]+\}}|[^\W\d]\w*)|(?P<symbol>\*\*|\S)")
_FRACTION = re.compile(r"(?<![/^\d.,])\d{1,100}/[1-9]\d{0,99}(?![\d.^,])")
_SPELLINGS = {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "**": "^"}


class ParseError(ValueError):
    """The text is not an equation."""


class _Parser:
    def __init__(self, text: str, resolve: Callable[[str], Expression], fractions: Container[Fraction]) -> None:
        self.text = text
        self.resolve = resolve
        self.tokens: list[tuple[str | None, str]] = []
        position = 0
        while match := _TOKEN.search(text, position):
            whole = _FRACTION.match(text, match.start())
            if whole and Fraction(whole[0]) in fractions:
                match = whole
            self.tokens.insert(0, (match.lastgroup, _SPELLINGS.get(match[0], match[0])))
            position = match.end()
            if len(self.tokens) > MAX_TOKENS:
                raise ParseError(f"an equation may have at most {MAX_TOKENS} symbols")

    def peek(self) -> str:
        return self.tokens[-1][1] if self.tokens else ""

    def error(self, expected: str) -> ParseError:
        found = repr(self.peek()) if self.tokens else "the end"
        return ParseError(f"expected {expected} but found {found} in {self.text!r}")

    def take(self, symbol: str) -> None:
        if self.peek() != symbol:
            raise self.error(repr(symbol) if symbol else "an operator or the end")
        del self.tokens[-1:]

    def expression(self, lowest: int = ADD.precedence) -> Expression:
        left = self.operand()
        while self.peek() in ("+", "-", "*", "/", "^") and by_symbol(self.peek()).precedence >= lowest:
            operator = by_symbol(self.tokens.pop()[1])
            left = Node(operator, left, self.expression(operator.precedence + (operator is not POWER)))
        return left

    def operand(self) -> Expression:
        if not self.tokens or (self.tokens[-1][0] == "symbol" and self.peek() not in "(-"):
            raise self.error("a number, a name or '('")
        kind, token = self.tokens.pop()
        if token == "(":
            inner = self.expression()
            self.take(")")
            return inner
        if token == "-":
            inner = self.expression(POWER.precedence)
            if isinstance(inner, Constant):
                return Constant(-inner.value)
            return Node(SUBTRACT, Constant(Fraction(0)), inner)
        return self.resolve(token) if kind == "name" else Constant(Fraction(token.replace(",", "")))


def parse_expression(
    text: str, resolve: Callable[[str], Expression], fractions: Container[Fraction] = ()
) -> Expression:
    """Literals become constants, and names whatever `resolve` makes of them.

    An unspaced `3/4` is one literal if its value is among `fractions`, and otherwise a division.
    """
    parser = _Parser(text, resolve, fractions)
    expression = parser.expression()
    parser.take("")
    return expression


def parse_equation(text: str, resolve: Callable[[str], Expression], fractions: Container[Fraction] = ()) -> Node:
    parser = _Parser(text, resolve, fractions)
    left = parser.expression()
    parser.take("=")
    right = parser.expression()
    parser.take("")
    return Node(EQUALS, left, right)


def format_value(value: Fraction) -> str:
    """A decimal if the value has a finite one, else `p/q`."""
    places = next((n for n in range(21) if 10**n % value.denominator == 0), None)
    if not places:
        return str(value)
    whole, part = divmod(abs(value.numerator) * 10**places // value.denominator, 10**places)
    return f"{'-' * (value < 0)}{whole}.{part:0{places}}"


def to_infix(expression: Expression, name: Callable[[Leaf], str]) -> str:
    """Prints with the fewest parentheses that keep the tree's shape."""
    if not isinstance(expression, Node):
        return name(expression)
    parent = expression.operator

    def side(child: Expression, is_right: bool) -> str:
        text = to_infix(child, name)
        if isinstance(child, Node):
            binds_looser = child.operator.precedence < parent.precedence
            wrap = binds_looser or (child.operator.precedence == parent.precedence and is_right != (parent is POWER))
        elif text.startswith("-"):
            wrap = parent is not EQUALS
        else:
            wrap = "/" in text and text[0].isdigit() and parent in (MULTIPLY, DIVIDE, POWER)
        return f"({text})" if wrap else text

    return f"{side(expression.left, False)} {parent.symbol} {side(expression.right, True)}"


def slot_name(leaf: Leaf) -> str:
    """`N0` for the first number, `X0` for the first unknown: the notation of the data sets."""
    if isinstance(leaf, Constant):
        return format_value(leaf.value)
    return f"{'N' if isinstance(leaf, Number) else 'X'}{leaf.index}"


def resolve_slot(name: str) -> Leaf:
    if not re.fullmatch(r"[NX]\d{1,4}", name):
        raise ParseError(f"{name!r} is neither a number such as N0 nor an unknown such as X0")
    return Number(int(name[1:])) if name[0] == "N" else Unknown(int(name[1:]))


def in_reading_order(node: Node) -> Node:
    """Reorders the operands of `* =` as people write them: `3 * x`, `x = 4 + 5`, `x + y = 55`."""
    left, right = (in_reading_order(side) if isinstance(side, Node) else side for side in (node.left, node.right))
    if node.operator is MULTIPLY:
        swap = isinstance(right, Number | Constant) and _has_unknown(left)
    elif node.operator is EQUALS:
        swap = (_has_unknown(right) and not _has_unknown(left)) or (
            isinstance(right, Unknown) and isinstance(left, Node)
        )
    else:
        swap = False
    return Node(node.operator, right, left) if swap else Node(node.operator, left, right)


def _has_unknown(expression: Expression) -> bool:
    if isinstance(expression, Node):
        return _has_unknown(expression.left) or _has_unknown(expression.right)
    return isinstance(expression, Unknown)
