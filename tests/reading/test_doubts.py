import pytest

from eptx.reading.quantities import read_problem

DOUBTED = {
    "A car costs €15.000.": "15.000", "There are 2.500 people.": "2.500", "It holds 2,5 litres.": "write 2.5",
    "It costs 1,2345.": "1,2345", "It costs 1,500,00.": "1,500,00", "Take 1.2.3 away.": "1.2.3",
    "It costs $2, 000.": "2, 000", "Add 120 150 180.": "120 150 180", "It is 0.333... long.": "0.333",
    "It is √2 m long.": "√2", "The area is x² m.": "x²", "It is 4π long.": "π", "There are 5! ways.": "5!",
    "It is 5 ± 2.": "±", r"It is \overline{3}.": r"\overline", "It has 1O0 pages.": "1O0", "It is 9^999.": "9^999",
}  # fmt: skip


@pytest.mark.parametrize("text", DOUBTED)
def test_the_message_names_what_was_not_read(text):
    (doubt,) = read_problem(text).doubts
    assert DOUBTED[text] in doubt


@pytest.mark.parametrize(
    "text", ["Q3. It is 42.195 km, or $1.719.", "Take 3,4,5 and (2,5).", "Use 3.14 for π.", "She won 5! How many?"]
)
def test_plain_texts_raise_no_doubt(text):
    assert not read_problem(text).doubts
