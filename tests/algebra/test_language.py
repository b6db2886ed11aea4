from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eptx.algebra import operators as ops
from eptx.algebra.infix import ParseError, in_reading_order, parse_equation, resolve_slot, slot_name, to_infix
from eptx.algebra.program import ProgramError, Result, Step, to_program, to_system
from eptx.algebra.solver import solve
from eptx.algebra.system import Constant, Node, Number, Query, System, Unknown

NUMBERS = [Fraction(3), Fraction(-7, 2)]
leaves = st.one_of(st.builds(Constant, st.fractions(-9, 9, max_denominator=7)), st.builds(Number, st.integers(0, 1)))
arithmetic = st.sampled_from([ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE])
exponents = st.sampled_from([-1, 2]).map(lambda each: Constant(Fraction(each)))
trees = st.recursive(
    leaves,
    lambda inner: st.builds(Node, arithmetic, inner, inner) | st.builds(Node, st.just(ops.POWER), inner, exponents),
    max_leaves=10,
)


def roots(equation):
    return solve(System((equation,), 1), NUMBERS).roots


def test_printing_keeps_needed_parentheses():
    printed = to_infix(parse_equation("X0 = 90/((8+2)-(8-2))", resolve_slot), slot_name)
    assert printed == "X0 = 90 / (8 + 2 - (8 - 2))"
    assert roots(parse_equation(printed, resolve_slot)) == ((Fraction(45, 2),),)


@given(trees, st.booleans())
def test_printing_and_parsing_keep_the_meaning(tree, unspaced):
    equation = Node(ops.EQUALS, tree, Unknown(0))
    printed = to_infix(in_reading_order(equation), slot_name)
    fractions = {Fraction(top, 7) for top in range(63) if unspaced}
    assert roots(parse_equation(printed, resolve_slot, fractions)) == roots(equation)


@given(trees, st.booleans())
def test_programs_keep_the_meaning(tree, declare):
    system = System((Node(ops.EQUALS, Unknown(0), tree),), 1)
    assert (
        solve(to_system(to_program(system, declare), int(not declare)), NUMBERS).roots == solve(system, NUMBERS).roots
    )


def test_commutative_operands_are_put_in_one_order():
    first, second = (
        System((parse_equation(each, resolve_slot),), 1) for each in ("N1 * X0 + 2 = N0", "N0 = 2 + X0 * N1")
    )
    assert to_program(first) == to_program(second)


def test_a_noun_program_has_the_papers_shape():
    equations = tuple(parse_equation(each, resolve_slot) for each in ("X0 = N0", "X1 = 1 - X0"))
    program = to_program(System(equations, 2, ((0, 4), (9, 15)), Query(ops.ORD, Constant(Fraction(1)))))
    assert [step.operator.symbol for step in program] == ["TAR", "TAR", "=", "-", "=", "arg", "ord", "END"]
    assert to_system(program).candidates == ((0, 4), (9, 15))


@pytest.mark.parametrize(
    "text", ["", "X0 =", "X0 = (1", "X0 = 1 2", "X0 = 1 = 2", "X0 = os.system(1)", "X0 = " + "(" * 900]
)
def test_malformed_equations(text):
    with pytest.raises(ParseError):
        parse_equation(text, resolve_slot)


def test_a_step_cannot_use_a_later_one():
    with pytest.raises(ProgramError):
        to_system([Step(ops.EQUALS, (Result(3), Unknown(0)))], 1)


def test_a_shared_result_is_written_once_where_the_model_can_reuse_it():
    system = System((parse_equation("X0 = (N0 + N1) * (N1 + N0)", resolve_slot),), 1)
    assert [len(to_program(system, reuse_results=each)) for each in (False, True)] == [5, 4]
    assert solve(to_system(to_program(system, reuse_results=True), 1), NUMBERS).roots == ((Fraction(1, 4),),)


def test_reused_results_cannot_make_a_huge_tree():
    doublings = [Step(ops.ADD, (Result(index), Result(index))) for index in range(30)]
    with pytest.raises(ProgramError, match="operands"):
        to_system([Step(ops.ADD, (Number(0), Number(1))), *doublings], 1)
