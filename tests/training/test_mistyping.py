import random
import re

from eptx.datasets_scripts import load_problems
from eptx.training.edits import all_phrases
from eptx.training.mistyping import mistype


def words(text):
    return set(re.findall(r"\b[a-z]{4,}\b(?!['’])", text.lower()))


def nouns(problem):
    return [problem.text[start:end] for start, end in problem.system.candidates]


def mistyped(name):
    rng = random.Random(0)
    pairs = [(each, mistype(each, rng)) for each in load_problems(name, "dev")]
    assert sum(before.text != after.text for before, after in pairs) > len(pairs) / 2
    return pairs


def test_numbers_and_the_words_that_phrases_copy_survive():
    for before, after in mistyped("written-numeric"):
        assert [each.value for each in after.quantities] == [each.value for each in before.quantities]
        assert after.system == before.system
        assert all(word in after.text.lower() for word in words(all_phrases(before)) & words(before.text))


def test_candidates_stay_whole():
    for before, after in mistyped("written-noun-en"):
        assert nouns(after) == nouns(before)


def test_a_text_to_decline_keeps_its_reason():
    for before, after in mistyped("written-declined"):
        assert after.decline == before.decline is not None
