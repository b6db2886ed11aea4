import random
import re

import pytest
from support import LABELS

from eptx.algebra.solver import solve
from eptx.datasets_scripts import load_problems
from eptx.datasets_scripts.labels import parse_label
from eptx.training.rewording import Names, Scenes, renumber, restyle, reverse_question, reverse_relation

STICKERS = {
    "text": "은혜는 딱지가 15장 있습니다. 지우는 은혜보다 4장 더 적게 모았습니다. 가장 많이 가진 사람은 누구입니까?",
    "candidates": ["은혜", "지우"],
    "equations": ["{은혜} = 15", "{지우} = {은혜} - 4"],
    "query": {"ord": "-1"},
    "answer": "은혜",
}
PENS = {
    "text": "Mia has 19 pens. Leo has 5 more pens than she does. How many pens has Leo?",
    "equations": ["x = 19 + 5"],
    "explanations": {"19": "the pens mia has", "5": "how many more pens leo has", "x": "the pens leo has"},
    "solution": {"x": "24"},
}


def solution(problem):
    return solve(problem.system, [each.value for each in problem.quantities])


def nouns(problem):
    return [problem.text[start:end] for start, end in problem.system.candidates]


def answer(problem):
    return nouns(problem)[solution(problem).candidate]


@pytest.mark.parametrize(
    ("label", "ending", "expected"),
    [(LABELS[3], "Who ran less?", "Ana"), (STICKERS, "가장 적게 가진 사람은 누구입니까?", "지우")],
)
def test_a_reversed_question_has_the_other_answer(label, ending, expected):
    changed = reverse_question(parse_label(label))
    assert changed.text.endswith(ending) and answer(changed) == expected


def test_a_reversed_relation_changes_its_equation_and_phrase():
    changed = reverse_relation(parse_label(PENS), random.Random(0))
    assert re.search("5 (fewer|less) pens", changed.text) and solution(changed).roots == ((14,),)
    assert "more" not in changed.explanations[0].numbers[1]
    changed = reverse_relation(parse_label(STICKERS), random.Random(0))
    assert "4장 더 많이" in changed.text and answer(changed) == "지우"


def test_a_relation_stays_if_the_reverse_would_be_negative():
    label = PENS | {"text": PENS["text"].replace("19", "3"), "equations": ["x = 3 + 5"], "solution": {"x": "8"}}
    problem = parse_label({key: value for key, value in label.items() if key != "explanations"})
    assert reverse_relation(problem, random.Random(0)) is problem


def test_new_numbers_keep_their_order():
    told = [renumber(parse_label(LABELS[3]), random.Random(seed)) for seed in range(20)]
    assert len({each.text for each in told}) > 5
    assert {answer(each) for each in told} == {"Bo"}


def test_an_english_name_keeps_its_pronoun_and_its_phrases():
    openings = ["Zoe has 9 pens and she", "Mia has 9 pens and she", "Max has 9 pens and he"]
    label = {"equations": ["x = 9 - 2"], "solution": {"x": "7"}}
    names = Names([parse_label(label | {"text": f"{each} loses 2, so what is left?"}) for each in openings])
    told = {names.rename(parse_label(PENS), random.Random(seed)) for seed in range(20)}
    assert {(each.text[:3], each.explanations[0].numbers[0]) for each in told} == {
        ("Mia", "the pens mia has"),
        ("Zoe", "the pens zoe has"),
    }


def test_new_korean_names_and_styles_change_no_solution():
    problems = load_problems("written-noun-ko", "train")[:150]
    names, rng, changes = Names(problems), random.Random(0), 0
    for problem in problems:
        restyled, renamed = restyle(problem, rng), names.rename(problem, rng)
        assert solution(restyled) == solution(renamed) == solution(problem)
        assert nouns(restyled) == nouns(problem)
        assert set(nouns(renamed)) <= {noun for each in problems for noun in nouns(each)}
        changes += nouns(renamed) != nouns(problem)
    assert changes > 50


def test_another_storys_scene_leaves_the_label_true():
    scene = parse_label({"text": "The fair has come to town. Al wins 3 bears and 4 cats.", "equations": ["x = 3 + 4"]})
    problem = parse_label(LABELS[0])
    changed = Scenes([scene, problem]).ramble(problem, random.Random(1))
    assert changed.text == f"The fair has come to town. {problem.text}"
    assert [each.value for each in changed.quantities] == [9, 4, 2]
