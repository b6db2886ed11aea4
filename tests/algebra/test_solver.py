from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from eptx.algebra.infix import parse_equation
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
