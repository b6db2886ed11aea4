import random

import pytest

from eptx.algebra.infix import slot_name, to_infix
from eptx.datasets_scripts.explanation_edits import Verbs, reverse_meaning
from eptx.datasets_scripts.labels import parse_label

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
    edit = reverse_meaning(problem.system, problem.explanations[0], random.Random(0), VERBS)
    assert (edit and (to_infix(edit[0].equations[0], slot_name), edit[1].numbers[1])) == expected
