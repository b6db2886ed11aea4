"""Parses maths as people write it, in symbols or operator words. What has two readings is refused."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from ..algebra.infix import ParseError
from ..algebra.operators import ADD, DIVIDE, GCD, LCM, MAX, MIN, MOD, MULTIPLY, POWER, SUBTRACT, Operator
from ..algebra.system import Constant, Expression, Node, Number, Unknown
from .tokens import SHAPES, Token

MAX_TOKENS = 200
MAX_DEPTH = 20
_END = Token("end", "", 0, 0)
_LISTS = {
    "sum": ADD,
    "add": ADD,
    "product": MULTIPLY,
    "multiply": MULTIPLY,
    "gcd": GCD,
    "lcm": LCM,
    "min": MIN,
    "max": MAX,
}
_FUNCTIONS = (*_LISTS, "difference", "quotient", "share", "subtract", "remainder")
_JOINTS = {"add": "to", "multiply": "by", "share": "by", "subtract": "from"}
_KOREAN_FUNCTIONS = {"약수": "gcd", "배수": "lcm", "합": "sum", "차": "difference", "곱": "product"}
STARTS_OPERAND = ("number", "clock", "letter", "blank", "open", "bar", "minus", "root", "power_of", *_FUNCTIONS)


def _constant(value: int | Fraction) -> Constant:
    return Constant(Fraction(value))


def _folded(operator: Operator, operands: Sequence[Expression]) -> Expression:
    return reduce(lambda left, right: Node(operator, left, right), operands)


def _applied(function: str, operands: list[Expression]) -> Expression:
    if function in _LISTS and len(operands) > 1:
        return _folded(_LISTS[function], operands)
    if len(operands) != 2:
        raise ParseError(f"{function} needs two numbers")
    first, second = operands
    if function == "difference":
        return Node(SUBTRACT, Node(MAX, first, second), Node(MIN, first, second))
    if function == "subtract":
        return Node(SUBTRACT, second, first)
    return Node(MOD if function == "remainder" else DIVIDE, first, second)


class Parser:
    """Recursive descent over `tokens`, from `position`. A letter's or a blank's `Unknown` indexes `names`.

    With `as_numbers`, a literal that is one of the problem's quantities is its `Number`; all others are constants.
    """

    def __init__(self, tokens: Sequence[Token], as_numbers: bool = False) -> None:
        self.tokens = tokens
        self.as_numbers = as_numbers
        self.position = 0
        self.names: list[str] = []
        self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        index = self.position + ahead
        return self.tokens[index] if 0 <= index < len(self.tokens) else _END

    def accept(self, *kinds: str) -> Token | None:
        token = self.peek()
        if token.kind not in kinds:
            return None
        self.position += 1
        return token

    def _expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise ParseError(f"expected {kind} but found {self.peek().text!r}")

    def side(self) -> Expression:
        """One side of an equation. A ratio, "more than" and a Korean list can only be a whole side."""
        start = self.position
        if self.peek(1).kind in ("more", "less") and self.peek().kind == "number" and "/" not in self.peek().text:
            amount = self._atom()
            operator = ADD if self.peek().kind == "more" else SUBTRACT
            self.accept("more", "less")
            return Node(operator, self._product(), amount)
        if function := self._korean_function_ahead():
            operands = self._operands(self._signed)
            self._expect("korean_function")
            return _applied(function, operands)
        expression = self._sum()
        if self.peek().kind != "colon":
            return expression
        self.position = start
        left = self._juxtaposed()
        self._expect("colon")
        return Node(DIVIDE, left, self._juxtaposed())

    def _korean_function_ahead(self) -> str | None:
        ahead = 1
        while self.peek(ahead).kind == "and" and self.peek(ahead + 1).kind == "number":
            ahead += 2
        if self.peek(ahead).kind != "korean_function":
            return None
        return next(name for word, name in _KOREAN_FUNCTIONS.items() if self.peek(ahead).text.endswith(word))

    def _sum(self) -> Expression:
        left, has_percent = self._term()
        while sign := self.accept("plus", "minus"):
            right, is_percent = self._term()
            if has_percent != is_percent:
                raise ParseError("80 + 15% may be 80.15 or 92")
            left = Node(ADD if sign.kind == "plus" else SUBTRACT, left, right)
        return left

    def _term(self) -> tuple[Expression, bool]:
        """And whether it is a percentage of nothing."""
        start = self.position
        term = self._product()
        return term, self.position - start == 2 and self.peek(-1).kind == "percent"

    def _product(self) -> Expression:
        left = self._juxtaposed()
        while sign := self.accept("times", "divide", "mod"):
            if sign.kind == "times":
                left = Node(MULTIPLY, left, self._juxtaposed())
                continue
            left = Node(DIVIDE if sign.kind == "divide" else MOD, left, self._share())
            if self._is_juxtaposed():
                raise ParseError("6 ÷ 2(1 + 2) may be 1 or 9")
        return left

    def _is_juxtaposed(self) -> bool:
        return self.peek().kind in ("letter", "open", "root")

    def _juxtaposed(self) -> Expression:
        """2x, 3(x + 1) and 2√3."""
        left = self._share()
        while self._is_juxtaposed():
            previous, following = self.peek(-1), self.peek()
            if (
                "/" in previous.text
                and previous.end == following.start
                and (following.kind != "open" or previous.value >= 1)
            ):
                raise ParseError("1/2x may be x/2 or 1/(2x)")
            left = Node(MULTIPLY, left, self._power())
        return left

    def _share(self) -> Expression:
        """15% of 80, 2/3 of 12 and 80의 15%."""
        operands = [self._signed()]
        while joint := self.accept("of", "korean_of"):
            last = self.peek(-2)
            operands.append(self._juxtaposed() if self.peek(1).kind == "letter" else self._signed())
            share = last if joint.kind == "of" else self.peek(-1)
            is_share = share.kind in ("percent", "close") or share.value.denominator != 1 or "/" in share.text
            if joint.text and not is_share:
                raise ParseError("3 of 12 is no product")
        return _folded(MULTIPLY, operands)

    def _signed(self) -> Expression:
        if self._depth >= MAX_DEPTH:
            raise ParseError(f"maths may be nested {MAX_DEPTH} deep")
        self._depth += 1
        try:
            if (
                self.peek(-1).kind in ("open", "equals", "plus", "minus", "times", "divide")
                and self.peek(1).start == self.peek().end
            ):
                self.accept("plus")
            sign = self.accept("minus")
            return self._negated(sign) if sign else self._power()
        finally:
            self._depth -= 1

    def _negated(self, sign: Token) -> Expression:
        if self.peek().kind == "number" and self.peek(1).kind in ("exponent", "power") and len(self.peek(1).text) > 4:
            raise ParseError("minus 3 squared may be 9 or -9")
        operand = self._signed()
        if not isinstance(operand, Constant):
            return Node(SUBTRACT, _constant(0), operand)
        return Number(sign.quantity) if self.as_numbers and sign.quantity is not None else Constant(-operand.value)

    def _power(self) -> Expression:
        base = self._atom()
        if self.peek().kind in ("exponent", "power") and self.peek(-1).kind == "number" and "/" in self.peek(-1).text:
            raise ParseError("the power may be the fraction's or its denominator's")
        if exponent := self.accept("exponent"):
            base = Node(POWER, base, Constant(exponent.value))
        elif self.accept("power"):
            base = Node(POWER, base, self._signed())
            self._refuse_loose_end()
        return Node(DIVIDE, base, _constant(100)) if self.accept("percent") else base

    def _refuse_loose_end(self) -> None:
        """Nothing says where the exponent of 8^1/3 or the root of √2x ends."""
        last, following = self.peek(-1), self.peek()
        if last.kind != "close" and ("/" in last.text or (following.kind == "letter" and last.end == following.start)):
            raise ParseError("a power or a root needs brackets here")

    def _atom(self) -> Expression:
        token = self.accept(*STARTS_OPERAND)
        if token is None or token.kind == "minus":
            raise ParseError(f"expected a number but found {self.peek().text!r}")
        if token.kind in ("number", "clock"):
            return Number(token.quantity) if self.as_numbers and token.quantity is not None else Constant(token.value)
        if token.kind in ("letter", "blank"):
            return self._unknown(token)
        if token.kind in ("open", "bar"):
            inner = self._sum()
            self._expect("close" if token.kind == "open" else "bar")
            return inner if token.kind == "open" else Node(MAX, inner, Node(SUBTRACT, _constant(0), inner))
        if token.kind == "power_of":
            return Node(POWER, self._signed(), Constant(token.value))
        if token.kind == "root":
            radicand = self._signed()
            if len(token.text) == 1:
                self._refuse_loose_end()
            return Node(POWER, radicand, Constant(1 / token.value))
        return self._function(token.kind)

    def _unknown(self, token: Token) -> Unknown:
        """A letter or a shape is the same number wherever it stands. Each other blank is a new one."""
        name = token.text if token.kind == "letter" or token.text[0] in SHAPES else "?"
        if name not in self.names or name == "?":
            self.names.append(name)
            return Unknown(len(self.names) - 1)
        return Unknown(self.names.index(name))

    def _operands(self, operand: Callable[[], Expression], joint: str = "") -> list[Expression]:
        operands = [operand()]
        while (self.peek().kind == "and" or self.peek().text.lower() == joint != "") and self.peek(
            1
        ).kind in STARTS_OPERAND:
            self.position += 1
            operands.append(operand())
        return operands

    def _function(self, function: str) -> Expression:
        if function in ("gcd", "lcm", "min", "max") and self.accept("open"):
            operands = self._operands(self._sum)
            self._expect("close")
            return _applied(function, operands)
        if function == "remainder":
            operands = [self._signed()]
            self.accept("is")
            self._expect("divide")
            operands.append(self._signed())
        else:
            start = self.position
            operands = self._operands(self._juxtaposed, _JOINTS.get(function, ""))
            kinds = {each.kind for each in self.tokens[start : self.position]}
            if function in ("subtract", "share") and "joint" not in kinds:
                raise ParseError("nothing says which number comes first")
            if "percent" in kinds and "of" not in kinds:
                raise ParseError("to add 15% to 80 may give 80.15 or 92")
        if self.peek().kind in ("plus", "minus", "times", "divide", "mod"):
            raise ParseError("the sum of 3 and 4 times 2 may be 11 or 14")
        return _applied(function, operands)
