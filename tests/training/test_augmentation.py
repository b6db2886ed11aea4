import random

import pytest
from support import LABELS, STEPWISE

from eptx.algebra.infix import slot_name, to_infix
from eptx.datasets_scripts.explanation_edits import swap_explanations
from eptx.datasets_scripts.labels import parse_label
from eptx.training.augmentation import ask_for_step, cut_sentence


def test_a_swap_moves_phrases_and_operands_together():
    problem = parse_label(LABELS[0])
    system, told = swap_explanations(problem.system, problem.explanations[0], random.Random(0))
    assert to_infix(system.equations[0], slot_name) == "X0 = N2 - N0"
    assert told.numbers == ("the pens she loses", None, "the pens mia has")


def cuts(label):
    return {cut_sentence(parse_label(label), random.Random(seed)) for seed in range(80)} - {None}


def test_a_cut_removes_the_question_or_a_needed_number():
    found = cuts(LABELS[0])
    assert ("Mia has 9 pens and 4 caps. She loses 2 pens.", "no question") in found
    assert ("Mia has 9 pens and 4 caps. She loses some pens. How many pens are left?", "missing facts") in found
    assert all("4 caps" in text for text, _ in found)


@pytest.mark.parametrize("label", [LABELS[0], STEPWISE])
def test_a_text_that_lacks_a_fact_is_no_shorter_than_three_sentences(label):
    lacking = [text for text, reason in cuts(label) if reason == "missing facts"]
    assert min(text.count(". ") + 1 for text in lacking) == 3


def test_a_named_step_becomes_a_question():
    asked = {ask_for_step(parse_label(STEPWISE), random.Random(seed)) for seed in range(40)}
    problem = next(each for each in asked if each.text.endswith("She loses 2 eggs. What is the eggs Mia packs?"))
    assert to_infix(problem.system.equations[0], slot_name) == "X0 = N0 * N1"
    assert problem.explanations[0].numbers == ("the number of boxes", "the eggs in each box", None)
