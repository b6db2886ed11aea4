from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from labelled import labelled, verdict_of
from support import ROOT

from eptx.algebra.infix import parse_expression
from eptx.algebra.operators import EQUALS
from eptx.algebra.solver import solve
from eptx.algebra.system import Constant, Node, System, Unknown
from eptx.answering.results import to_result
from eptx.datasets_scripts.labels import read_labels


def lines(result):
    return [each["equation"] for each in result["steps"]]


def assert_every_line_is_true(result):
    values = {each["name"]: Constant(Fraction(each["exact"])) for each in result["unknowns"]}
    for line in lines(result):
        if not any(word in line for word in ("rounded", "remainder", " of ", "nearest", ":")):
            sides = [Node(EQUALS, Unknown(0), parse_expression(side, values.__getitem__)) for side in line.split(" = ")]
            [roots] = {solve(System((each,), 1)).roots for each in sides}
            assert roots, line


def test_steps_have_the_models_names_and_the_texts_capitals():
    result = labelled(
        "A hen lays 16 eggs. Jo eats 3 and sells the rest at $2 each. How much does she earn?",
        "x = a * 2",
        let={"a": "16 - 3"},
        explanations={"16": "eggs", "3": "eggs jo eats", "2": "price", "a": "the eggs jo has left", "x": "jo's money"},
    )
    assert result()["steps"] == [
        {"explanation": "the eggs Jo has left", "equation": "16 - 3 = 13", "value": 13},
        {"explanation": "Jo's money", "equation": "13 * 2 = 26", "value": 26},
    ]
    assert result()["numbers"][1]["explanation"] == "eggs Jo eats"
    assert result(as_typed=True)["numbers"][1]["explanation"] == "eggs jo eats"


@pytest.mark.parametrize(
    ("text", "equation", "expected"),
    [
        ("Take 9, 4 and 2.", "x = (9 - 4) + (9 - 4) * 2", ["9 - 4 = 5", "5 * 2 = 10", "5 + 10 = 15"]),
        ("Take 10 and 6.", "x = (1 / 2) * (10 * 6)", ["1 / 2 * (10 * 6) = 30"]),
        ("Take 9, 4 and 2.", "x = 9 + 4 + 2", ["9 + 4 + 2 = 15"]),
        ("$80 less 25%.", "x = 80 - 80 * 25 / 100", ["80 * 25 / 100 = 20", "80 - 20 = 60"]),
        ("Take 3/4 and 1/2.", "x = 3/4 - 1/2", ["3/4 - 1/2 = 1/4"]),
        ("Take 18 and 4.", "x = ceil(18 / 4)", ["18 / 4 = 4.5, rounded up to 5"]),
        ("Take 20 and 3.", "x = floor(20 / 3)", ["20 / 3 = 6.66..., rounded down to 6"]),
        ("Take 20 and 4.", "x = ceil(20 / 4)", ["20 / 4 = 5"]),
        ("Take 17 and 5.", "x = mod(17, 5)", ["17 / 5 = 3 remainder 2"]),
        ("Take 8, 12 and 18.", "x = gcd(8, 12, 18)", ["greatest common factor of 8, 12 and 18 = 2"]),
        ("Take 347.", "x = round(347, 10)", ["347 to the nearest 10 = 350"]),
        ("It starts at 3:10 pm, for 45 minutes.", "x = 3:10 pm + 45", ["3:10 pm + 45 = 3:55 pm"]),
        ("From 11:30 am to 1:15 pm.", "x = 1:15 pm - 11:30 am", ["1:15 pm - 11:30 am = 105"]),
        ("Take 6, 5 and 59.", "6 * x + 5 = 59", ["6 * x + 5 = 59", "6 * x = 59 - 5 = 54", "x = 54 / 6 = 9"]),
        ("Take 12 and 4.", "12 / x = 4", ["12 / x = 4", "x = 12 / 4 = 3"]),
        ("Take 3 and 40.", "x * (x + 3) = 40", ["x * (x + 3) = 40", "x ^ 2 + 3 * x - 40 = 0", "x = 5"]),
    ],
)
def test_lines_read_as_a_pupil_would_write_them(text, equation, expected):
    result = labelled(text, equation)()
    assert lines(result) == expected
    assert result["steps"][-1]["value"] == result["answers"][0]
    assert all(each["explanation"] for each in result["steps"])


def test_a_system_is_solved_by_substitution_and_ends_with_what_is_asked():
    result = labelled("They add up to 55 and differ by 15.", "x + y = 55", "x - y = 15", asked=["x"])()
    assert [(each["explanation"], each["equation"]) for each in result["steps"][2:]] == [
        ("rearrange for y", "y = 55 - x"),
        ("substitute for y", "x - (55 - x) = 15"),
        ("multiply out and collect like terms", "2 * x - 55 = 15"),
        ("add 55 to both sides", "2 * x = 15 + 55 = 70"),
        ("divide both sides by 2", "x = 70 / 2 = 35"),
    ]


def test_an_unknown_that_nobody_needs_gets_no_line():
    assert lines(labelled("Take 3, 4 and 5.", "x = 3 + 4", "y = 5 * 4", asked=["x"])()) == ["3 + 4 = 7"]


def test_a_noun_problem_shows_each_value_and_then_compares():
    text = "Pia folded 18 cranes. Gus folded twice as many, and Elif 33. Who came second?"
    label = {"candidates": ["Pia", "Gus", "Elif"], "query": {"ord": "-2"}}
    result = labelled(text, "{Pia} = 18", "{Gus} = {Pia} * 2", "{Elif} = 33", **label)()
    assert [tuple(each.values()) for each in result["steps"]] == [
        ("Pia", "Pia = 18", 18),
        ("Gus", "18 * 2 = 36", 36),
        ("Elif", "Elif = 33", 33),
        ("the second largest", "Gus (36) > Elif (33) > Pia (18)", "Elif"),
    ]


def test_a_pure_order_shows_no_values_and_claims_no_more_than_the_text():
    label = {"candidates": ["Al", "Bo", "Cy"], "query": {"ord": "-1"}}
    assert lines(labelled("Al, Bo, Cy", "{Al} > {Bo}", "{Bo} > {Cy}", **label)())[-1] == "Al > Bo > Cy"
    assert lines(labelled("Al, Bo, Cy", "{Al} > {Bo}", "{Al} > {Cy}", **label)())[-1] == "Al > Bo, Cy"


def test_written_maths_keeps_its_letters_and_every_root():
    result = labelled("Solve n^2 = 49")()
    assert (lines(result), result["answer_text"]) == (["n ^ 2 = 49", "n = -7", "n = 7"], "-7 or 7")
    assert labelled("2a + b = 7, a - b = 2")()["answer_text"] == "a = 3 and b = 1"


def test_an_unsolved_problem_has_neither_steps_nor_text():
    result = labelled("x + 1 = x")()
    assert (result["status"], result["steps"], result["answer_text"]) == ("unsolved", [], None)


@given(st.lists(st.integers(-6, 6), min_size=7, max_size=7))
def test_every_line_of_a_linear_system_is_true(numbers):
    a, b, c, d, e, f, g = numbers
    assume(a * (e + 1) != b * d and (a or b) and g)
    text = f"({a})*x + ({b})*y = {c}, (({d})*x + ({e})*y) / ({g}) = ({f} - y) / ({g})"
    assert_every_line_is_true(labelled(text)())


def test_every_line_is_true_on_the_labels():
    for problem in islice(read_labels(ROOT / "eptx/data/numeric/dev.jsonl"), 0, None, 2):
        result = to_result(verdict_of(problem))
        if len(result["answers"]) == len(problem.asked) and "sqrt" not in str(result["unknowns"]):
            assert_every_line_is_true(result)
