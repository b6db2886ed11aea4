"""One table for the operators: what each takes, gives, prints as and means."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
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


@dataclass(frozen=True, eq=False)
class Operator:
    symbol: str
    word: str  # what a pretrained decoder embeds for it
    operands: tuple[Kind, ...]
    result: Kind
    precedence: int = 0
    commutative: bool = False
    apply: Callable[[Any, Any], Any] | None = None

    def __repr__(self) -> str:
        return self.symbol

    def __reduce__(self) -> tuple[Callable[[str], "Operator"], tuple[str]]:
        # Operators are compared by identity, which a copy in a worker process has to keep.
        return by_symbol, (self.symbol,)


_VALUES = (Kind.VALUE, Kind.VALUE)
END = Operator("END", "end", (), Kind.NOTHING)
ADD = Operator("+", "add", _VALUES, Kind.VALUE, 1, True, operator.add)
SUBTRACT = Operator("-", "subtract", _VALUES, Kind.VALUE, 1, False, operator.sub)
MULTIPLY = Operator("*", "multiply", _VALUES, Kind.VALUE, 2, True, operator.mul)
DIVIDE = Operator("/", "divide", _VALUES, Kind.VALUE, 2, False, operator.truediv)
POWER = Operator("^", "power", _VALUES, Kind.VALUE, 3, False, operator.pow)
EQUALS = Operator("=", "equal", _VALUES, Kind.EQUATION, 0, True, operator.sub)
VAR = Operator("VAR", "variable", (), Kind.UNKNOWN)
TAR = Operator("TAR", "target", (Kind.POSITION, Kind.POSITION), Kind.UNKNOWN)
ARG = Operator("arg", "argument", (), Kind.LIST)
ORD = Operator("ord", "order", (Kind.LIST, Kind.VALUE), Kind.NOUN)
FIND = Operator("find", "find", (Kind.LIST, Kind.VALUE), Kind.NOUN)

# Checkpoints store operators by their place here: only append.
OPERATORS = (END, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, EQUALS, VAR, TAR, ARG, ORD, FIND)
_BY_SYMBOL = {each.symbol: each for each in OPERATORS}


def by_symbol(symbol: str) -> Operator:
    return _BY_SYMBOL[symbol]
