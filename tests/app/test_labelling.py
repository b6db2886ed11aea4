from dataclasses import replace
from functools import partial

import pytest
from support import LABELS, TEXTS

from eptx.app.drafts import Draft, from_record
from eptx.app.labelling import review
from eptx.training.build import obstacle

GOOD = Draft(TEXTS[0], ["the pens mia has", "", "the pens she loses"], "x: the pens left", "", "x = 9 - 2", "x")


def test_a_good_label_is_rebuilt_solved_and_recorded():
    found = review(GOOD)
    assert found.rebuilt == "The pens mia has is 9. The pens she loses is 2. What is the pens left (x)?"
    assert found.record == LABELS[0] | {"asked": ["x"]}
    assert from_record(TEXTS[0], found.record) == GOOD


def test_a_noun_label():
    assert review(from_record(TEXTS[3], LABELS[3])).record == LABELS[3]


def test_steps_and_calls_are_no_unknowns():
    found = review(replace(GOOD, steps="kept = 9 - 2: the pens she keeps", equations="x = max(kept, 1)"))
    assert (found.record["let"], found.record["solution"]) == ({"kept": "9 - 2"}, {"x": "7"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"unknowns": "x: 1 2 3"}, "Rule 1: say what x stands for in the story, using the words of the text"),
        ({"number_phrases": ["the pens mia has", "", ""]}, "Rule 1: say what 2"),
        ({"number_phrases": ["", "", ""], "unknowns": ""}, "Rule 1: say what x"),
        ({"unknowns": "x: pens"}, "Rule 2"),
        ({"unknowns": "x: the final amount"}, "Rule 3"),
        ({"unknowns": "x: The pens Mia has"}, "Rule 4"),
        ({"equations": ""}, "Write the equations"),
        ({"equations": "x = 9 -"}, "Equations"),
        ({"equations": "x - x = 9 - 2"}, "no solution"),
        ({"equations": "x = 9"}, "don't use 2"),
        ({"equations": "x = 9 - 2 + 77"}, "77"),
        ({"steps": "a = 9\na = 9 - 2", "equations": "x = a"}, "a name of its own"),
    ],
)
def test_faults_block_the_label(change, message, trained):
    found = review(replace(GOOD, **change), obstacle=partial(obstacle, model=trained))
    assert found.record is None
    assert message in " ".join(found.errors)


def test_a_constant_may_equal_a_number_that_is_not_needed():
    draft = replace(GOOD, number_phrases=["the pens mia has", "", "-"], equations="x = 9 * 2")
    record = review(draft).record
    assert "2" not in record["explanations"]
    assert from_record(TEXTS[0], record) == draft


def test_the_other_rules_are_hints():
    found = review(replace(GOOD, equations="2 = 9 - x", unknowns="x: the remaining pens"))
    assert found.record and [hint[:6] for hint in found.hints] == ["Rule 1", "Rule 5", "Rule 6"]
    assert found.hints[0].endswith("It lacks: remaining.")


def test_korean_needs_no_phrases_for_a_model_that_writes_none_and_may_change_particles():
    text = "연우는 구슬을 24개, 시현이는 31개 가졌습니다. 더 많은 사람은 누구입니까?"
    draft = Draft(text, ["", ""], "연우\n시현", "", "{연우} = 24\n{시현} = 31", "ord -1")
    assert review(draft).record is None
    record = review(draft, needs_phrases=False).record
    assert record["answer"] == "시현" and "explanations" not in record
    assert review(replace(draft, number_phrases=["연우가 가진 구슬의 수", "시현이가 가진 구슬의 수"])).record


def test_saving_again_keeps_what_is_the_users_own_and_drops_what_the_edit_outdates():
    own = {"id": "w3-1", "marks": [1, 2], "answer": "9 - 2 = 7\n#### 7"}
    saved = own | LABELS[0] | {"let": {"a": "9"}, "answer_unit": "pens"}
    assert review(GOOD, saved).record == own | LABELS[0] | {"asked": ["x"]}
    changed = review(replace(GOOD, equations="x = 9 + 2"), saved)
    assert "answer" not in changed.record and "#### 7" in changed.warnings[0]
    declined = review(replace(GOOD, decline="missing facts"), saved).record
    assert declined == {"id": "w3-1", "marks": [1, 2], "text": TEXTS[0], "decline": "missing facts"}
