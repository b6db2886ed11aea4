from fractions import Fraction

import pytest
from labelled import labelled

from eptx.answering.answer_text import amount_text


@pytest.mark.parametrize(
    ("value", "unit", "expected"),
    [
        ("84", "melons", "84 melons"),
        ("1", "boxes", "1 box"),
        ("1", "square feet", "1 square foot"),
        ("1", "miles per hour", "1 mile per hour"),
        ("1", "ms", "1 ms"),
        ("0", "people", "0 people"),
        ("26", "$", "$26"),
        ("3.5", "$", "$3.50"),
        ("-3.75", "$", "-$3.75"),
        ("10/3", "$", "about $3.33"),
        ("24000", "$", "$24,000"),
        ("1987", "", "1987"),
        ("25", "%", "25%"),
        ("100/3", "%", "33 1/3%"),
        ("0.5", "hours", "0.5 hours"),
        ("7/3", "hours", "2 1/3 hours"),
        ("100/17", "m", "about 5.88 m"),
        ("1/7000", "", "about 0.00014"),
    ],
)
def test_amounts(value, unit, expected):
    assert amount_text(Fraction(value), unit) == expected


@pytest.mark.parametrize(
    ("text", "equation", "unit", "expected"),
    [
        ("Use 1/4 cup, 3 times.", "x = 3 * 1/4", "cups", "3/4 cup"),
        ("Use 0.25 cups, 3 times.", "x = 3 * 0.25", "cups", "0.75 cups"),
        ("Use 3/4 cup, 3 times.", "x = 3 * 3/4", "cups", "2 1/4 cups"),
        ("Wait for half of 7 hours.", "x = 7 * 0.5", "hours", "3.5 hours"),
        ("Pay 1/4 of $10.", "x = 10 * 1/4", "$", "$2.50"),
        ("Pour 15 mL, 3 times.", "x = 15 * 3", "ml", "45 mL"),
        ("Go 90 km in 2 hours, in km/h.", "x = 90 / 2", "km / h", "45 km/h"),
        ("Take 6 and 7.", "x = 6 * 7", "", "42"),
        ("It starts at 11:30 am, for 45 minutes.", "x = 11:30 am + 45", "minutes", "12:15 pm"),
        ("It starts at 7 in the evening, for 45 minutes.", "x = 7pm + 45", "", "7:45 pm"),
        ("오전 11시 30분부터 45분 동안 놀았습니다. 끝난 시각은?", "x = 11:30 + 45", None, "오후 12시 15분"),
        ("6송이씩 7다발입니다. 몇 송이 샀습니까?", "x = 6 * 7", None, "42송이"),
        ("가로 9cm, 세로 4cm입니다. 넓이는 몇 cm2입니까?", "x = 9 * 4", None, "36 cm²"),
        ("몇 개를 6명에게 7개씩 주었습니다. 처음 수를 구하시오.", "x = 6 * 7", None, "42"),
        ("120cm와 35cm를 이으면 몇 m 몇 cm입니까?", "x = 120 + 35", None, "155"),
    ],
)
def test_the_answer_is_written_as_the_problem_is(text, equation, unit, expected):
    assert labelled(text, equation, answer_unit=unit)()["answer_text"] == expected


def test_several_answers():
    assert labelled("Take 6 and 7.", "x = 6 * 7", "y = 6 + 7", asked=["x", "y"])()["answer_text"] == "42 and 13"
