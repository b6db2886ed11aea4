from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eptx.reading.quantities import read_quantities

CASES = {
    "1,250.50 and $4, 15%, 12km, .5": "1250.5 4 15 12 0.5",
    "from -3 to −3, or -$5, or negative six": "-3 -3 -5 -6",
    "3/4, 2 3/4, ½, 2½, 2 and 1/3": "3/4 2.75 1/2 2.5 7/3",
    "twenty-five; a hundred and six; twenty-three hundred ten": "25 106 2310",
    "1.2 million, one thousand two hundred and five, two point five": "1200000 1205 2.5",
    "two-fifths, two and a half, twice, half, a dozen, a third of it": "2/5 2.5 2 1/2 12 1/3",
    "five two-litre jugs and twenty five-dollar bills": "5 2 20 5",
    "pages 10-20, or 10 - 20, or 10–20": "10 20 10 20 10 20",
    "Q3. Add 7": "7",
    "4) Add 7": "7",
    "12. Add 7": "7",
    "4.5 is added to 7": "4.5 7",
    "a cat, an owl, someone, a third number, the twenty-first day": "",
    "three quarters and two dimes, three quarters of a pie": "3 2 3/4",
    "between two hundred and three hundred": "200 300",
    "one-half and one-third, 3 5/4": "1/2 1/3 3 5/4",
    "12/25/2026, 1/0, 5 cm2, 3,4,5": "12 25 2026 1 0 5 3 4 5",
    "He had apples.5 were red": "5",
    "1만 5천 원, 2와 1/3컵, 두 배, 세 번째": "15000 7/3 2 3",
    "사과 12개와 열두 마리, 3분의 2, 오천 원, 5만큼, 3.5kg": "12 12 2/3 5000 5 3.5",
    "세현이네 집에서 더 많이 한 사람": "",
}


@pytest.mark.parametrize("text", CASES)
def test_values(text):
    assert [each.value for each in read_quantities(text)] == list(map(Fraction, CASES[text].split()))


def test_ordinals_are_marked():
    assert [each.ordinal for each in read_quantities("the 3rd of 9, 두 번째 두 개")] == [True, False, True, False]


PIECES = [*"0123456789 .,/-$½만천와\nİ٣", " and ", "one", "twenty", " hundred", " thousand", "a half", "fifths", "분의"]


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join)))
def test_spans_are_in_order_and_hold_their_text(text):
    end = 0
    for each in read_quantities(text):
        assert end <= each.start < each.end
        assert text[each.start : each.end] == each.text
        end = each.end
