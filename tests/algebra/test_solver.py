import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from eptx.algebra.infix import parse_equation, resolve_slot, slot_name, to_infix
from eptx.algebra.operators import FIND, ORD
from eptx.algebra.solver import Outcome, solve
from eptx.algebra.system import Constant, Query, System, Unknown


def solved(text, query=None):
    names = {}
    equations = [
        parse_equation(each, lambda name: Unknown(names.setdefault(name, len(names)))) for each in text.split(";")
    ]
    return solve(System(tuple(equations), len(names), query=query))


@pytest.mark.parametrize(
    ("text", "roots"),
    [
        ("x + y = 55; x - y = 15", ["35 20"]),
        ("x = 0.1 + 0.2", ["3/10"]),
        ("x / y = 8 / 3; x + y = 143", ["104 39"]),
        ("x = 2; 2 * x = 4", ["2"]),
        ("x ^ 2 = 9", ["-3", "3"]),
        ("x * y = 12; x + y = 7", ["3 4", "4 3"]),
        ("x = 16 ^ 0.5", ["4"]),
        ("x = 324 ^ 0.5 * 324 ^ 0.5 + 2.25 ^ 0.5 + 8 ^ (2/3) + ceil(49 ^ 0.5 / 2)", ["667/2"]),
        ("x = 2 ^ 0.5", ["sqrt(2)"]),
        ("x * x = 2", ["-sqrt(2)", "sqrt(2)"]),
        ("(x * x - 1) / (x - 1) = 0", ["-1"]),
    ],
)
def test_roots(text, roots):
    solution = solved(text)
    assert [" ".join(map(str, root)) for root in solution.roots] == roots
    assert solution.outcome is (Outcome.UNIQUE if len(roots) == 1 else Outcome.SEVERAL)


@pytest.mark.parametrize("text", ["x = 1; x = 2", "x * x = -1", "x = 1 / 0", "x / x = 2", "x ^ 0.5 = -2"])
def test_no_solution(text):
    assert solved(text).outcome is Outcome.NONE


@pytest.mark.parametrize("text", ["x + y = 3", "x = x", "x * y = 4"])
def test_many_solutions(text):
    assert solved(text).outcome is Outcome.MANY


@pytest.mark.parametrize(
    "text", ["x = 7^(7^(7^7))", "x ^ 1000 = 2", "2 ^ x = 9", "x = 2 ^ (1 / 999999)", "x^5 = y; y^5 = x + 1"]
)
def test_too_much_work_is_refused_in_any_thread(text):
    with ThreadPoolExecutor() as pool:
        assert pool.submit(solved, text).result().outcome is Outcome.REFUSED


@pytest.mark.parametrize(
    ("operator", "operand", "expected"),
    [
        (ORD, -1, 2),
        (FIND, 9, 2),
        (ORD, 1, "tie"),
        (ORD, 4, "out of range"),
        (ORD, 0, "out of range"),
        (FIND, 5, "none has"),
    ],
)
def test_queries(operator, operand, expected):
    solution = solved("a = 4; b = a; c = 9", Query(operator, Constant(Fraction(operand))))
    if isinstance(expected, int):
        assert solution.candidate == expected
    else:
        assert solution.candidate is None
        assert expected in solution.message


def system_of(*equations, **details):
    parsed = tuple(parse_equation(each, resolve_slot) for each in equations)
    return System(parsed, len({name for each in equations for name in re.findall(r"X\d", each)}), **details)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("floor(70 / 9)", 7), ("ceil(18 / 4)", 5), ("ceil(16 / 4)", 4), ("floor(2.7)", 2), ("mod(38, 5)", 3),
        ("round(8362, 1000)", 8000), ("round(25, 10)", 30), ("round(-2.5, 1)", -3), ("round(3.456, 0.01)", "3.46"),
        ("gcd(30, 42, 9)", 3), ("lcm(4, 10)", 20), ("lcm(1.5, 2)", 6), ("gcd(1.5, 2)", "0.5"),
        ("gcd(84,144) + 1,000", 1012), ("min(151,99,127)", 99), ("max(1,200, 950)", 1200), ("floor(1,200/7)", 171),
        ("max(8, 21, 13) - min(8, 21, 13)", 13), ("3:05pm - 11:50", 195), ("12am + 12:30pm", 750),
    ],
)  # fmt: skip
def test_the_primary_curriculums_operators(expression, value):
    system = system_of(f"X0 = {expression}")
    assert solve(system).roots == ((Fraction(value),),)
    assert solve(system_of(to_infix(system.equations[0], slot_name))).roots == ((Fraction(value),),)


def test_a_call_waits_for_the_equations_that_settle_its_unknowns():
    assert solve(system_of("X2 = ceil(X0 / 4)", "X0 + X1 = 30", "X0 - X1 = 6")).roots == ((18, 12, 5),)
    assert solve(system_of("ceil(X0 / 4) = 5")).outcome is Outcome.REFUSED
    assert solve(system_of("X0 = mod(4, 0)")).outcome is Outcome.NONE


@pytest.mark.parametrize(
    ("order", "rank", "candidate"),
    [
        ("X0 > X1; X2 > X0", 1, 1), ("X1 < X0; X2 > X0", -2, 0), ("X0 > X1; X0 > X2", -1, 0),
        ("X0 > X1; X0 > X2", 1, None), ("X0 > X1; X1 > X2; X2 > X0", 1, None), ("X0 > X1; X1 > X2", 4, None),
    ],
)  # fmt: skip
def test_an_order_answers_only_the_ranks_that_it_settles(order, rank, candidate):
    system = system_of(
        *order.split(";"), candidates=((0, 1), (1, 2), (2, 3)), query=Query(ORD, Constant(Fraction(rank)))
    )
    assert solve(system).candidate == candidate
