from dataclasses import replace

import pytest
from support import LABELS, TEXTS

from eptx.app.drafts import from_record
from eptx.app.labelling import Draft, LabelStore, review
from eptx.datasets_scripts import read_labels

GOOD = Draft(TEXTS[0], ["the pens mia has", "", "the pens she loses"], "x: the pens left", "x = 9 - 2", "x")


def test_a_good_label_is_rebuilt_solved_and_recorded():
    found = review(GOOD)
    assert found.rebuilt == "The pens mia has is 9. The pens she loses is 2. What is the pens left (x)?"
    assert found.record == LABELS[0] | {"asked": ["x"]}
    assert from_record(found.record) == GOOD


def test_a_noun_label():
    assert review(from_record(LABELS[3])).record == LABELS[3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"unknowns": "x: 1 2 3"}, "Rule 1"),
        ({"unknowns": "x: pens"}, "Rule 2"),
        ({"unknowns": "x: the final amount"}, "Rule 3"),
        ({"unknowns": "x: The pens Mia has"}, "Rule 4"),
        ({"equations": "x = 9 -"}, "Equations"),
        ({"equations": "x - x = 9 - 2"}, "no solution"),
        ({"equations": "x = 9"}, "don't use 2"),
        ({"equations": "x = 9 - 2 + 77"}, "77 is neither"),
    ],
)
def test_faults_block_the_label(change, message):
    found = review(replace(GOOD, **change), constants=[1])
    assert found.record is None
    assert message in " ".join(found.errors)


def test_the_other_rules_are_hints():
    found = review(replace(GOOD, equations="2 = 9 - x"))
    assert found.record and [hint[:6] for hint in found.hints] == ["Rule 5", "Rule 6"]


def test_the_store_resumes_and_replaces(tmp_path):
    path = tmp_path / "labels.jsonl"
    LabelStore(TEXTS, path).save(LABELS[0] | {"id": "old"})
    store = LabelStore(TEXTS, path)
    assert store.next_unlabelled() == 1
    store.save(LABELS[0] | {"id": "new"})
    assert [each.id for each in read_labels(path)] == ["new"]
