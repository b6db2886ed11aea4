"""Someone's working as chains of expressions joined by "=", each with its line and its text as typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...algebra.operators import DIVIDE
from ...algebra.system import Constant, Expression, Leaf, Node, Unknown, leaves, map_leaves
from ...reading.working import read_working
from .units import mixes_units, with_plain_letters

FRACTION = "fraction"  # the name of a division that was typed like a number: 3/4
_TIGHT_DIVISION = re.compile(r"(?<![\d.,/])(\d{1,100})( ?/ ?)([1-9]\d{0,99})(?![\d/]|[.,]\d)")
_IS = re.compile(
    r"((?:[-+*/x×÷−]|plus|minus|times|away|by|of) ?[$£€]?[\d.,/]+(?: [a-z]+)? )(is|makes|gives|leaves)"
    r"(?= [$£€]?\d(?!\d*[a-z] ?[-+=]))"  # but "multiplying by 20 gives 8p = 5p + 3000" is prose
)
_BULLET = re.compile(r"^\s*[-*•–>]\s+(?=.*=)")
_REMAINDER = re.compile(r"(?<=\d),? ?(?:with (?:a )?)?(?:r|rem|remainder)\.? ?(?:of )?(\d{1,100})\b", re.IGNORECASE)
_ROUGHLY = re.compile(r"[≈~]")
_TIMES_AS_A_UNIT = re.compile(r"\btimes\b(?=\W*$| (?:in|per|each|altogether)\b)")
_ARROW = re.compile(r"[-=]+>|[→⇒∴]")


@dataclass(frozen=True)
class Side:
    expression: Expression
    text: str
    line: int  # counted from 1

    @property
    def letters(self) -> set[int]:
        return {leaf.index for leaf in leaves(self.expression) if isinstance(leaf, Unknown)}

    @property
    def percentage(self) -> Fraction | None:
        """25, if this is just "25%"."""
        node = self.expression
        if (
            not isinstance(node, Node)
            or not isinstance(node.left, Constant)
            or not re.search(r"%|per ?cent", self.text)
        ):
            return None
        return node.left.value if node.operator is DIVIDE and node.right == Constant(Fraction(100)) else None

    @property
    def is_number(self) -> bool:
        return isinstance(self.expression, Constant) or self.percentage is not None

    @property
    def is_result(self) -> bool:
        """Whether nothing is left to work out."""
        return self.is_number or (isinstance(self.expression, Node) and self.expression.name == FRACTION)


@dataclass
class Chain:
    sides: list[Side] = field(default_factory=list)  # empty for maths that could not be read
    line: int = 0
    remainder: Fraction | None = None  # of "17 / 5 = 3 r 2"
    is_rough: bool = False  # written with ≈
    converts: bool = False  # it mixes hours and minutes, say, so its bare numbers need not add up


def _side(expression: Expression, text: str, line: int, letters: list[int]) -> Side:
    """The reader gives "18/4" as one number, and here it may be the sum that is to be checked."""
    divisions = {Fraction(int(a), int(b)): (a, b) for a, _, b in _TIGHT_DIVISION.findall(text) if int(a) % int(b)}

    def change(leaf: Leaf) -> Expression:
        if isinstance(leaf, Unknown):
            return Unknown(letters[leaf.index])
        if isinstance(leaf, Constant) and leaf.value in divisions:
            top, bottom = divisions[leaf.value]
            return Node(DIVIDE, Constant(Fraction(top)), Constant(Fraction(bottom)), FRACTION)
        return leaf

    return Side(map_leaves(expression, change), text, line)


def _blank(match: re.Match[str]) -> str:
    """Keeps every position in the line, and ends a sum."""
    return ";".ljust(len(match[0]))


def _as_division(match: re.Match[str]) -> str:
    """Nobody writes the number 9 as 36/4."""
    return match[0] if int(match[1]) % int(match[3]) else match[0].replace("/", "÷")


def _in_signs(line: str) -> str:
    """Leaves what the reader can parse, with every character in its place."""
    line = _ARROW.sub(_blank, _REMAINDER.sub(_blank, line))
    line = _TIMES_AS_A_UNIT.sub(_blank, line)
    line = _BULLET.sub(lambda match: " " * len(match[0]), line)
    line = _IS.sub(lambda match: match[1] + "=".ljust(len(match[2])), _ROUGHLY.sub("=", line))
    return _TIGHT_DIVISION.sub(_as_division, line)


def _chains_of(typed: str, plain: str, number: int, names: list[str]) -> Iterator[Chain]:
    remainders = {match.start(): Fraction(match[1]) for match in _REMAINDER.finditer(plain)}
    for statement in read_working(_in_signs(plain)):
        names += [each for each in statement.names if each not in names]
        letters = [names.index(each) for each in statement.names]
        pairs = zip(statement.sides, statement.spans, strict=False)
        sides = [_side(side, typed[start:end], number, letters) for side, (start, end) in pairs]
        remainder = remainders.get(statement.spans[-1][1])
        yield Chain(sides, number, remainder, bool(_ROUGHLY.search(plain)), mixes_units(plain))


def read_chains(work: str, problem: str) -> list[Chain]:
    chains: list[Chain] = []
    names: list[str] = []
    lines = zip(work.splitlines(), with_plain_letters(work, problem).splitlines(), strict=True)
    is_open = False
    for number, (typed, plain) in enumerate(lines, start=1):
        goes_on = is_open or bool(re.match(r"\s*[=≈](?!>)", typed))
        for chain in _chains_of(typed, plain, number, names):
            last = chains[-1] if chains and chains[-1].sides and chain.sides else None
            if last and goes_on:
                sides = last.sides + chain.sides
                chains[-1] = replace(chain, sides=sides, line=last.line, converts=last.converts or chain.converts)
            else:
                chains.append(chain)
            goes_on = False
        is_open = typed.rstrip().endswith("=")
    return chains
