import random

from support import LABELS

from eptx.algebra.infix import slot_name, to_infix
from eptx.datasets_scripts.labels import parse_label
from eptx.training.augmentation import cut_sentence, swap_explanations


def test_a_swap_moves_phrases_and_operands_together():
    problem = parse_label(LABELS[0])
    system, told = swap_explanations(problem.system, problem.explanations[0], random.Random(0))
    assert to_infix(system.equations[0], slot_name) == "X0 = N2 - N0"
    assert told.numbers == ("the pens she loses", None, "the pens mia has")


def test_a_cut_removes_the_question_or_a_needed_fact():
    assert {cut_sentence(parse_label(LABELS[0]), random.Random(seed)) for seed in range(30)} == {
        ("Mia has 9 pens and 4 caps. She loses 2 pens.", "no question"),
        ("She loses 2 pens. How many pens are left?", "missing facts"),
        ("Mia has 9 pens and 4 caps. How many pens are left?", "missing facts"),
    }
