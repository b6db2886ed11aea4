import pytest
from support import tiny_tokenizer

from eptx import EPTXConfig, EPTXProcessor
from eptx.algebra.infix import parse_equation, resolve_slot
from eptx.algebra.operators import ORD
from eptx.algebra.system import Constant, Query, System
from eptx.answering.results import to_result
from eptx.answering.verdict import judge
from eptx.records import Explanations, Prediction, Proposal

RERANKING = EPTXConfig(ranking_weights={"both": 1.0, "negative": -3.0, "undecided": -2.0})


def result(text, programs, config=RERANKING, nouns=None, **details):
    proposals = []
    for equations, log_prob in programs.items():
        parsed = tuple(parse_equation(each, resolve_slot) for each in equations.split(";"))
        system = System(parsed, 2, nouns, Query(ORD, Constant(1))) if nouns else System(parsed, 1)
        proposals.append(Proposal(system, (), {"both": log_prob}))
    reading = EPTXProcessor(tiny_tokenizer()).read(text)
    return to_result(judge(Prediction(reading, proposals, **details), config))


def test_reranking_prefers_a_sensible_solution_and_can_be_left_out():
    programs = {"X0 = X0": -0.1, "X0 = N0 - N1": -0.5, "X0 = N1 - N0": -1.0}
    assert result("2 of 9 pens", programs)["answers"] == [7]
    assert "infinitely many" in result("2 of 9 pens", programs, EPTXConfig())["message"]


def test_a_value_too_large_for_a_float_is_ranked_like_any_other():
    programs = {"X0 = N0 + N1": -0.1, "X0 = N0 ^ N1": -3.0}
    assert result("9000000000 and 40", programs)["answers"] == [9000000040]
    assert result("9000000000 and 40", {"X0 = N0 ^ N1": -3.0})["answers"] == [9000000000**40]


def test_a_tie_is_said_and_not_settled_by_a_worse_program():
    found = result("Ana 5 Bo 5", {"X0 = N0; X1 = N1": -0.01, "X0 = N0; X1 = 1": -6.0}, nouns=((0, 3), (6, 8)))
    assert (found["status"], found["answers"]) == ("unsolved", [])
    assert "tie" in found["message"]


def test_a_negative_root_gives_way_to_a_positive_one():
    assert result("9 tiles", {"X0 * X0 = N0": -0.1})["answers"] == [3]


@pytest.mark.parametrize(("doubt", "status"), [(0.0, "solved"), (0.6, "unsure"), (0.95, "unsolved")])
def test_doubt_lowers_the_status(doubt, status):
    found = result("9 pens", {"X0 = N0": -0.01}, decline={"no question": doubt})
    assert found["status"] == status
    assert (found["message"] is None) == (status == "solved")


def test_a_comma_that_may_be_a_decimal_point_is_named():
    found = result("2,5 kg and 4 kg", {"X0 = N0 + N2": -0.01})
    assert found["status"] == "unsure" and "write 2.5" in found["message"]


@pytest.mark.parametrize("text", ["2,500 kg", "2, 5 and 4", "2,5,14", "the point (12,5)", "1.5,2 and 3", "1,1/2"])
def test_other_commas_raise_no_doubt(text):
    assert result(text, {"X0 = N0": -0.01})["status"] == "solved"


def test_edited_explanations_have_their_own_ranking():
    config = EPTXConfig(ranking_weights={"both": 1.0, "negative": -3.0}, edit_weights={"both": 1.0})
    programs = {"X0 = N0 - N1": -0.5, "X0 = N1 - N0": -1.0}
    assert [result("2 of 9 pens", programs, config, edited=each)["answers"] for each in (False, True)] == [[7], [-7]]


@pytest.mark.parametrize(
    ("text", "program", "fault"),
    [
        ("Tom has 5 apples and eats 8. How many are left?", "X0 = N0 - N1", "below zero"),
        ("It was 5 degrees and fell by 8. What is the temperature?", "X0 = N0 - N1", None),
        ("A car holds 4 people. How many cars do 18 people need?", "X0 = N1 / N0", "whole number"),
        ("Al walks 4 km an hour. How many hours do 18 km take?", "X0 = N1 / N0", None),
        ("4 teams score 18 goals. How many goals is that on average?", "X0 = N1 / N0", None),
        ("A crate holds 6 melons. How many do 9 hold?\nA. 15\nB. 45\nC. 54", "X0 = N0 * N1", None),
        ("A crate holds 6 melons. How many do 9 hold?\nA. 15\nB. 45\nC. 63", "X0 = N0 * N1", "options"),
        ("3 pens cost $10. What does each cost?\nA. $3.33\nB. $3.50\nC. $30", "X0 = N1 / N0", None),
    ],
)
def test_an_impossible_answer_is_not_solved(text, program, fault):
    found = result(text, {program: -0.01})
    assert found["status"] == ("unsure" if fault else "solved")
    assert not fault or fault in found["message"]


@pytest.mark.parametrize(
    ("text", "program", "answer"),
    [
        ("It starts at 10:35 and lasts 50 minutes.", "X0 = N0 + N1", "11:25"),
        ("It starts at 12:35 pm and lasts 50 minutes.", "X0 = N0 + N1", "1:25"),
        ("It starts at 14:35 and lasts 50 minutes.", "X0 = N0 + N1", "15:25"),
        ("It ends at 1:10 and lasts 90 minutes.", "X0 = N0 - N1", "11:40"),
        ("It lasts from 1:50 pm to 3:05 pm.", "X0 = N1 - N0", 75),
    ],
)
def test_a_time_of_day_is_told_from_a_duration(text, program, answer):
    assert result(text, {program: -0.01})["answers"] == [answer]


@pytest.mark.parametrize(("program", "answers"), [("X0 = N0 + 180", []), ("X0 = N0 + N0", []), ("X0 = N0 + N2", [13])])
def test_a_blanked_number_is_not_made_up(program, answers):
    draft = Proposal(System((parse_equation("X0 = N0 + N1", resolve_slot),), 1), (), {"text": -0.1})
    told = Explanations(("the pens", None, "the caps"), ("the total",))
    found = result("9 pens, 2 pens, 4 caps", {program: -0.1}, explanations=told, drafts=[draft], edited=True)
    assert found["answers"] == answers
