import pytest
from support import tiny_tokenizer

from eptx import EPTXProcessor
from eptx.answering.asking import asked_chances
from eptx.records import Explanations, Prediction


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many dogs are there if the cats number 9?", [False, True]),
        ("How many cats and how many dogs?", [True, True]),
        ("Find the number of each.", [True, True]),
    ],
)
def test_an_undecided_network_follows_the_questions_words(question, expected):
    reading = EPTXProcessor(tiny_tokenizer()).read(f"Cats and dogs live here. {question}")
    told = Explanations((), ("the number of cats", "the number of dogs"))
    prediction = Prediction(reading, [], told, asked_logits=[0.1, 0.1])
    assert [
        each > 0.5 for each in asked_chances(prediction, {"network": 1, "echoed": 2, "passed_over": -2})
    ] == expected
