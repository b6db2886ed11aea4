"""Infix notation: a parser, and a printer whose output parses back to the same meaning."""

import re
from collections.abc import Callable, Container
from fractions import Fraction
from functools import partial, reduce

from .operators import (
    ADD,
    DIVIDE,
    EQUALS,
    GREATER,
    MULTIPLY,
    OPERATORS,
    POWER,
    SUBTRACT,
    Kind,
    Notation,
    Operator,
    by_symbol,
)
from .system import Constant, Expression, Leaf, Node, Number, Unknown

MAX_TOKENS = 200
HALF_DAY = 720  # minutes
_LITERAL = r"\d{1,3}(?:,\d{3}){1,30}(?!\d)(?:\.\d{1,100})?|\d{0,100}\.\d{1,100}|\d{1,100}"
CLOCK = r"(?P<hour>\d\d?)(?::(?P<minute>[0-5]\d)|(?= ?[ap]m\b))(?: ?(?P<half>[ap])m\b)?"
_TOKEN = re.compile(
    rf"(?P<clock>{CLOCK})|(?P<literal>{_LITERAL})|(?P<name>\{{[^{{}}]+\}}|[^\W\d]\w*)|(?P<symbol>\*\*|\S)"
)
_FRACTION = re.compile(r"(?<![/^\d.,])\d{1,100}/[1-9]\d{0,99}(?![\d.^,])")
_SPELLINGS = {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "**": "^"}


class ParseError(ValueError):
    """The text is not an equation."""


def minutes(clock: str) -> Fraction:
    """After midnight, which is the value of a time of day."""
    match = re.fullmatch(CLOCK, clock)
    assert match
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    return Fraction(60 * hour + int(match["minute"] or 0))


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
        while (operator := OPERATORS.get(self.peek())) and operator.notation is Notation.INFIX:
            if operator.precedence < lowest:
                break
            self.tokens.pop()
            left = Node(operator, left, self.expression(operator.precedence + (operator is not POWER)))
        return left

    def ungroup(self) -> None:
        """Up to the call's closing bracket, commas part arguments: `gcd(84,144)` has two."""
        inside: list[tuple[str | None, str]] = []
        depth = 1
        while self.tokens and depth:
            kind, token = self.tokens.pop()
            depth += {"(": 1, ")": -1}.get(token, 0)
            parts = re.split("(,)", token) if kind == "literal" else [token]
            inside += [("symbol" if part == "," else kind, part) for part in parts]
        self.tokens += reversed(inside)

    def call(self, operator: Operator) -> Expression:
        self.take("(")
        if operator.notation is Notation.CALL and ", " not in self.text:
            self.ungroup()
        arguments = [self.expression()]
        while self.peek() == ",":
            self.take(",")
            arguments.append(self.expression())
        self.take(")")
        if operator.notation is Notation.QUOTIENT and len(arguments) == 1:
            [inner] = arguments
            if isinstance(inner, Node) and inner.operator is DIVIDE:
                return Node(operator, inner.left, inner.right)
            return Node(operator, inner, Constant(Fraction(1)))
        takes_more = operator.commutative and len(arguments) > 2
        if operator.notation is Notation.QUOTIENT or not (len(arguments) == 2 or takes_more):
            raise ParseError(f"{operator.symbol} has the wrong number of arguments in {self.text!r}")
        return reduce(partial(Node, operator), arguments)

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
        if kind == "clock":
            return Constant(minutes(token))
        if token in OPERATORS and OPERATORS[token].needs_known_operands and self.peek() == "(":
            return self.call(OPERATORS[token])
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
    relation = parser.peek() if parser.peek() in ("<", ">") else "="
    parser.take(relation)
    right = parser.expression()
    parser.take("")
    return Node(GREATER, right, left) if relation == "<" else Node(by_symbol(relation), left, right)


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
    if parent.notation is Notation.QUOTIENT:
        return f"{parent.symbol}({to_infix(Node(DIVIDE, expression.left, expression.right), name)})"
    if parent.notation is Notation.CALL:
        return f"{parent.symbol}({to_infix(expression.left, name)}, {to_infix(expression.right, name)})"

    def side(child: Expression, is_right: bool) -> str:
        text = to_infix(child, name)
        if isinstance(child, Node):
            binds_looser = child.operator.precedence < parent.precedence
            wrap = binds_looser or (child.operator.precedence == parent.precedence and is_right != (parent is POWER))
        elif text.startswith("-"):
            wrap = parent.result is not Kind.EQUATION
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
        swap = isinstance(right, Number | Constant) and has_unknown(left)
    elif node.operator is EQUALS:
        swap = (has_unknown(right) and not has_unknown(left)) or (isinstance(right, Unknown) and isinstance(left, Node))
    else:
        swap = False
    return Node(node.operator, right, left, node.name) if swap else Node(node.operator, left, right, node.name)


def has_unknown(expression: Expression) -> bool:
    if isinstance(expression, Node):
        return has_unknown(expression.left) or has_unknown(expression.right)
    return isinstance(expression, Unknown)
