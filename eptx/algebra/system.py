"""Equations as trees: what labels are parsed into, and what the solver and the printer read."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice

from .operators import ADD, DIVIDE, MULTIPLY, SUBTRACT, Kind, Operator

# A result may be used many times, so a short program can stand for a huge tree.
MAX_LEAVES = 200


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
    name: str | None = field(default=None, compare=False)  # what this step works out, in words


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

    def nodes(self) -> Iterator[Node]:
        for equation in self.equations:
            yield from nodes(equation)

    def used_numbers(self) -> set[int]:
        return {leaf.index for leaf in self.leaves() if isinstance(leaf, Number)}

    def map_nodes(self, change: Callable[[Node], Expression]) -> "System":
        """Changes the nodes on the two sides of each equation."""
        equations = tuple(
            Node(each.operator, map_nodes(each.left, change), map_nodes(each.right, change)) for each in self.equations
        )
        return replace(self, equations=equations)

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


def nodes(expression: Expression) -> Iterator[Node]:
    """Each after its operands, which is an order to work them out in."""
    if isinstance(expression, Node):
        yield from nodes(expression.left)
        yield from nodes(expression.right)
        yield expression


def is_too_large(expression: Expression) -> bool:
    return next(islice(leaves(expression), MAX_LEAVES, None), None) is not None


def map_nodes(expression: Expression, change: Callable[[Node], Expression]) -> Expression:
    """Changes each node after its operands."""
    if not isinstance(expression, Node):
        return expression
    left, right = map_nodes(expression.left, change), map_nodes(expression.right, change)
    return change(Node(expression.operator, left, right, expression.name))


def map_leaves(expression: Expression, change: Callable[[Leaf], Expression]) -> Expression:
    if isinstance(expression, Node):
        left, right = map_leaves(expression.left, change), map_leaves(expression.right, change)
        return Node(expression.operator, left, right, expression.name)
    return change(expression)


def _runs_on(child: Node, parent: Node) -> bool:
    """Whether a person would write `child` on its parent's line: `a + b + c`, `a - b - c`, `20 / 100 * a`."""
    if child.operator is DIVIDE and child.right == Constant(Fraction(100)):
        return parent.operator in (MULTIPLY, ADD, SUBTRACT) and not isinstance(child.left, Node)
    if child.operator is not parent.operator:
        return False
    return child.operator.commutative or (child.operator is SUBTRACT and child is parent.left)


def worked_steps(system: System) -> list[Node]:
    """The results that get a line of their own in a worked solution, each once, in an order to work them out in."""
    distinct = list(dict.fromkeys(system.nodes()))
    uses = [(child, parent) for parent in distinct for child in (parent.left, parent.right) if isinstance(child, Node)]
    counts = Counter(child for child, _ in uses)
    inline = {child for child, parent in uses if counts[child] == 1 and _runs_on(child, parent)}
    return [each for each in distinct if each.operator.result is Kind.VALUE and each not in inline]
