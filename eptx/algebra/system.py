"""Equations as trees: what labels are parsed into, and what the solver and the printer read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from .operators import Operator


@dataclass(frozen=True)
class Constant:
    value: Fraction


@dataclass(frozen=True)
class Number:
    """The text's quantity with this index."""

    index: int


@dataclass(frozen=True)
class Unknown:
    index: int


Leaf = Constant | Number | Unknown


@dataclass(frozen=True)
class Node:
    operator: Operator
    left: "Expression"
    right: "Expression"


Expression = Leaf | Node
Span = tuple[int, int]


@dataclass(frozen=True)
class Query:
    """`ord` (1 is the smallest, -1 the largest) or `find` (the candidate with this value)."""

    operator: Operator
    operand: Expression


@dataclass(frozen=True)
class System:
    """Equations over `unknown_count` unknowns. In a noun problem each unknown is a candidate's value."""

    equations: tuple[Node, ...]
    unknown_count: int
    candidates: tuple[Span, ...] = ()
    query: Query | None = None

    @property
    def free_unknowns(self) -> int:
        """Those that are no candidates: what EPT-X's phase 1 counts."""
        return self.unknown_count - len(self.candidates)

    def leaves(self) -> Iterator[Leaf]:
        for equation in self.equations:
            yield from leaves(equation)
        if self.query:
            yield from leaves(self.query.operand)

    def used_numbers(self) -> set[int]:
        return {leaf.index for leaf in self.leaves() if isinstance(leaf, Number)}

    def map_leaves(self, change: Callable[[Leaf], Expression]) -> "System":
        """Visits the leaves in reading order."""
        equations = tuple(
            Node(each.operator, map_leaves(each.left, change), map_leaves(each.right, change))
            for each in self.equations
        )
        query = self.query and Query(self.query.operator, map_leaves(self.query.operand, change))
        return replace(self, equations=equations, query=query)


def leaves(expression: Expression) -> Iterator[Leaf]:
    if isinstance(expression, Node):
        yield from leaves(expression.left)
        yield from leaves(expression.right)
    else:
        yield expression


def map_leaves(expression: Expression, change: Callable[[Leaf], Expression]) -> Expression:
    if isinstance(expression, Node):
        return Node(expression.operator, map_leaves(expression.left, change), map_leaves(expression.right, change))
    return change(expression)
