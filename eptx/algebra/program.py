"""Programs: a system as the flat list of (operator, operand, operand) steps that a decoder writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from .operators import ARG, END, TAR, VAR, Kind, Operator
from .system import (
    MAX_LEAVES,
    Constant,
    Expression,
    Leaf,
    Node,
    Number,
    Query,
    Span,
    System,
    Unknown,
    is_too_large,
    leaves,
)


@dataclass(frozen=True)
class Result:
    """What an earlier step gave."""

    step: int


@dataclass(frozen=True)
class Position:
    """A character offset in the text."""

    offset: int


Operand = Leaf | Result | Position


@dataclass(frozen=True)
class Step:
    operator: Operator
    operands: tuple[Operand, ...] = ()
    name: str | None = field(default=None, compare=False)


class ProgramError(ValueError):
    """The steps do not form a system."""


def _leaf_order(leaf: Leaf) -> tuple[int, int | Fraction]:
    if isinstance(leaf, Constant):
        return 2, leaf.value
    return int(isinstance(leaf, Number)), leaf.index


def _operand_order(expression: Expression) -> tuple[bool, list[tuple[int, int | Fraction]]]:
    return not isinstance(expression, Node), sorted(map(_leaf_order, leaves(expression)))


def to_program(
    system: System, declare_unknowns: bool = False, reuse_results: bool = False, reverse: bool = False
) -> list[Step]:
    """The steps of `system`, with the operands of `+ * =` in one order: results, unknowns, numbers, constants.

    Candidates are always declared by `TAR` steps. Other unknowns are declared by `VAR` steps if
    `declare_unknowns` is set (EPT), and are otherwise operands in their own right (EPT-X). With `reuse_results`
    no step is written twice. `reverse` turns the operands' order round.
    """
    steps = [Step(TAR, (Position(start), Position(end))) for start, end in system.candidates]
    if declare_unknowns and not steps:
        steps = [Step(VAR)] * system.unknown_count
    declared = bool(steps)

    def emit(expression: Expression) -> Operand:
        if not isinstance(expression, Node):
            return Result(expression.index) if declared and isinstance(expression, Unknown) else expression
        children = [expression.left, expression.right]
        if expression.operator.commutative:
            children.sort(key=_operand_order, reverse=reverse)
        step = Step(expression.operator, tuple([emit(child) for child in children]), expression.name)
        if reuse_results and step in steps:
            return Result(steps.index(step))
        steps.append(step)
        return Result(len(steps) - 1)

    for equation in system.equations:
        emit(equation)
    if system.query:
        operand = emit(system.query.operand)
        steps += [Step(ARG), Step(system.query.operator, (Result(len(steps)), operand))]
    return [*steps, Step(END)]


def _read(steps: Sequence[Step], unknown_count: int) -> tuple[System, dict[int, Expression]]:
    values: dict[int, Expression] = {}
    lists = set()
    equations: list[Node] = []
    candidates: list[Span] = []
    query = None

    def value(operand: Operand) -> Expression:
        if isinstance(operand, Result) and operand.step in values:
            return values[operand.step]
        if isinstance(operand, Result | Position):
            raise ProgramError(f"{operand} is not a value")
        return operand

    for index, step in enumerate(steps):
        match step.operator.result, step.operands:
            case Kind.NOTHING, _:
                break
            case Kind.UNKNOWN, operands:
                match operands:
                    case Position(start), Position(end):
                        candidates.append((start, end))
                values[index] = Unknown(unknown_count)
                unknown_count += 1
            case Kind.VALUE, (left, right):
                values[index] = Node(step.operator, value(left), value(right), step.name)
                if is_too_large(values[index]):
                    raise ProgramError(f"step {index} stands for more than {MAX_LEAVES} operands")
            case Kind.EQUATION, (left, right):
                equations.append(Node(step.operator, value(left), value(right)))
            case Kind.LIST, ():
                lists.add(index)
            case Kind.NOUN, (Result(source), operand) if source in lists:
                query = Query(step.operator, value(operand))
            case _:
                raise ProgramError(f"step {index} ({step.operator}) has the wrong operands")
    return System(tuple(equations), unknown_count, tuple(candidates), query), values


def to_system(steps: Sequence[Step], unknown_count: int = 0) -> System:
    """The inverse of `to_program`. `unknown_count` counts the unknowns that no step declares."""
    return _read(steps, unknown_count)[0]


def results_of(steps: Sequence[Step], unknown_count: int = 0) -> dict[int, Expression]:
    """What each step that gives a value stands for, by its place."""
    return _read(steps, unknown_count)[1]
