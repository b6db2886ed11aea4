"""One row for each operator: what it takes, gives, prints as and means. Parser, printer, solver and grammar read it."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import Any


class Kind(Enum):
    """The type of an operand or a result. The decoding mask is derived from these."""

    NOTHING = auto()
    VALUE = auto()
    UNKNOWN = auto()  # a value that any number of later steps may use
    POSITION = auto()  # a character offset in the text
    LIST = auto()
    EQUATION = auto()
    NOUN = auto()


class Notation(Enum):
    INFIX = auto()  # a + b
    CALL = auto()  # gcd(a, b)
    QUOTIENT = auto()  # floor(a / b)


@dataclass(frozen=True, eq=False)
class Operator:
    symbol: str
    word: str  # what a pretrained decoder embeds for it
    operands: tuple[Kind, ...]
    result: Kind
    apply: Callable[[Any, Any], Any] | None = None
    notation: Notation | None = None
    precedence: int = 9  # a call brings its own brackets, so it binds tightest
    commutative: bool = False

    @property
    def needs_known_operands(self) -> bool:
        """The infix operators also work on polynomials; a call works on numbers alone."""
        return self.notation in (Notation.CALL, Notation.QUOTIENT)

    def __repr__(self) -> str:
        return self.symbol

    def __reduce__(self) -> tuple[Callable[[str], "Operator"], tuple[str]]:
        # Operators are compared by identity, which a copy in a worker process has to keep.
        return by_symbol, (self.symbol,)


def _floor(dividend: Fraction, divisor: Fraction) -> Fraction:
    return Fraction(math.floor(dividend / divisor))


def _ceil(dividend: Fraction, divisor: Fraction) -> Fraction:
    return Fraction(math.ceil(dividend / divisor))


def _round(value: Fraction, unit: Fraction) -> Fraction:
    """Halves go away from zero, as schools teach."""
    rounded = math.floor(abs(value / unit) + Fraction(1, 2)) * abs(unit)
    return -rounded if value < 0 else rounded


def _gcd(left: Fraction, right: Fraction) -> Fraction:
    return Fraction(math.gcd(left.numerator, right.numerator), math.lcm(left.denominator, right.denominator))


def _lcm(left: Fraction, right: Fraction) -> Fraction:
    return Fraction(math.lcm(left.numerator, right.numerator), math.gcd(left.denominator, right.denominator))


_VALUES = (Kind.VALUE, Kind.VALUE)
END = Operator("END", "end", (), Kind.NOTHING)
ADD = Operator("+", "add", _VALUES, Kind.VALUE, operator.add, Notation.INFIX, 1, commutative=True)
SUBTRACT = Operator("-", "subtract", _VALUES, Kind.VALUE, operator.sub, Notation.INFIX, 1)
MULTIPLY = Operator("*", "multiply", _VALUES, Kind.VALUE, operator.mul, Notation.INFIX, 2, commutative=True)
DIVIDE = Operator("/", "divide", _VALUES, Kind.VALUE, operator.truediv, Notation.INFIX, 2)
POWER = Operator("^", "power", _VALUES, Kind.VALUE, operator.pow, Notation.INFIX, 3)
EQUALS = Operator("=", "equal", _VALUES, Kind.EQUATION, operator.sub, Notation.INFIX, 0, commutative=True)
GREATER = Operator(">", "greater", _VALUES, Kind.EQUATION, None, Notation.INFIX, 0)
FLOOR = Operator("floor", "round down", _VALUES, Kind.VALUE, _floor, Notation.QUOTIENT)
CEIL = Operator("ceil", "round up", _VALUES, Kind.VALUE, _ceil, Notation.QUOTIENT)
MOD = Operator("mod", "remainder", _VALUES, Kind.VALUE, operator.mod, Notation.CALL)
ROUND = Operator("round", "round", _VALUES, Kind.VALUE, _round, Notation.CALL)
GCD = Operator("gcd", "common factor", _VALUES, Kind.VALUE, _gcd, Notation.CALL, commutative=True)
LCM = Operator("lcm", "common multiple", _VALUES, Kind.VALUE, _lcm, Notation.CALL, commutative=True)
MIN = Operator("min", "minimum", _VALUES, Kind.VALUE, min, Notation.CALL, commutative=True)
MAX = Operator("max", "maximum", _VALUES, Kind.VALUE, max, Notation.CALL, commutative=True)
VAR = Operator("VAR", "variable", (), Kind.UNKNOWN)
TAR = Operator("TAR", "target", (Kind.POSITION, Kind.POSITION), Kind.UNKNOWN)
ARG = Operator("arg", "argument", (), Kind.LIST)
ORD = Operator("ord", "order", (Kind.LIST, Kind.VALUE), Kind.NOUN)
FIND = Operator("find", "find", (Kind.LIST, Kind.VALUE), Kind.NOUN)

OPERATORS = {each.symbol: each for each in list(globals().values()) if isinstance(each, Operator)}


def by_symbol(symbol: str) -> Operator:
    return OPERATORS[symbol]
