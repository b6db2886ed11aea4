import re

import pytest

from eptx.algebra.solver import Outcome
from eptx.answering.advice import with_advice
from eptx.pipelines import MathExplainPipeline
from eptx.records import DECLINE_REASONS

FAILURES = [each.value for each in Outcome if each not in (Outcome.UNIQUE, Outcome.SEVERAL)]


@pytest.mark.parametrize("cause", [*DECLINE_REASONS.values(), *FAILURES])
def test_every_cause_gets_a_next_step_and_korean_only_for_korean(cause):
    english = with_advice(cause, "How many?")
    assert re.fullmatch(rf"{re.escape(cause)}: [ -~]+", english)
    assert re.fullmatch(rf"{re.escape(english)} \([가-힣 .]+\)", with_advice(cause, "몇 개입니까?"))


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("pens " * 300, "1500 characters, and the model reads about 993 of them; give one problem at a time"),
        ("7 pens " * 30, "without the numbers that it doesn't need"),
        ("?", "type a problem"),
        ("구슬 " * 2000, "한 문제씩 적어 주세요)"),
    ],
    ids=["long", "numbers", "empty", "korean"],
)
def test_a_refusal_says_what_to_do(trained, text, ending):
    assert ending in MathExplainPipeline(trained, task="math-explain")(text)["message"]
