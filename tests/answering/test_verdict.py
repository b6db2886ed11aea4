import pytest
from support import tiny_tokenizer

from eptx import EPTXConfig, EPTXProcessor
from eptx.algebra.infix import parse_equation, resolve_slot
from eptx.algebra.operators import ORD
from eptx.algebra.system import Constant, Query, System
from eptx.answering.results import to_result
from eptx.answering.verdict import judge
from eptx.records import Prediction, Proposal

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
