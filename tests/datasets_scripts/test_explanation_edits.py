import random

import pytest

from eptx.algebra.infix import slot_name, to_infix
from eptx.datasets_scripts.explanation_edits import Verbs, rephrase_by_rule, rephrased
from eptx.datasets_scripts.labels import LabelError, parse_label
from eptx.datasets_scripts.problem import Problem

VERBS = Verbs(gains=["arrive"], losses=["depart"])


@pytest.mark.parametrize(
    ("equation", "phrase", "asked", "expected"),
    [
        ("x = 9 - 2", "the ducks that fly off", "the ducks now", ("X0 = N0 + N1", "the ducks that arrive")),
        ("x = 9 + 2", "the ducks that join", "the ducks now", ("X0 = N0 - N1", "the ducks that depart")),
        ("x = 9 + 2", "the ducks that fly off", "the ducks at first", ("X0 = N0 - N1", "the ducks that arrive")),
        ("x = 9 + 2", "the ducks more than geese", "the ducks", ("X0 = N0 - N1", "the ducks less than geese")),
        ("x = 9 + 2", "the ducks sold", "the total sold", None),
        ("x = 9 * 2", "the ducks that join", "the ducks now", None),
    ],
)
def test_the_equations_follow_a_reversed_phrase(equation, phrase, asked, expected):
    phrases = {"9": "the geese", "2": phrase, "x": asked}
    problem = parse_label({"text": "9 and 2", "equations": [equation], "explanations": phrases})
    rephrasing = rephrase_by_rule(problem.system, problem.explanations[0], random.Random(0), VERBS)
    edit = rephrasing and rephrased(problem.system, problem.explanations[0], rephrasing, reverses=True)
    assert (edit and (to_infix(edit[0].equations[0], slot_name), edit[1].numbers[1])) == expected


DUCKS = {
    "text": "9 ducks swim and 2 fly off. How many are there now?",
    "equations": ["x = 9 - 2"],
    "explanations": {"9": "the ducks at first", "2": "the ducks that fly off", "x": "the ducks now"},
    "rephrasings": {"2": {"same": "the ducks that go", "opposite": "the ducks that land"}},
}


@pytest.mark.parametrize(
    ("reverses", "expected"),
    [(True, ("X0 = N0 + N1", "the ducks that land")), (False, ("X0 = N0 - N1", "the ducks that go"))],
)
def test_a_labels_rephrasing_survives_a_data_set_and_only_its_opposite_changes_the_equations(reverses, expected):
    problem = Problem.from_row(parse_label(DUCKS).to_row())
    system, told = rephrased(problem.system, problem.explanations[0], problem.rephrasings[0], reverses)
    assert (to_infix(system.equations[0], slot_name), told.numbers[1]) == expected


def test_only_a_number_whose_sign_can_be_reversed_takes_a_rephrasing():
    with pytest.raises(LabelError, match="added or subtracted exactly once"):
        parse_label(DUCKS | {"equations": ["x = 9 * 2"]})
