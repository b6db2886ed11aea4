import pytest

from eptx.algebra.infix import slot_name, to_infix
from eptx.reading.working import read_working

LINES = {
    "4 x 9 = 36": ["4 * 9 = 36"],
    "She has 4 x $9 = $36 left.": ["4 * 9 = 36"],
    "16 eggs - 3 eggs = 13 eggs": ["16 - 3 = 13"],
    "60 km/h × 2 h = 120 km, so 120 ÷ 4 = 30": ["60 * 2 = 120", "120 / 4 = 30"],
    "2 cups of flour + 1/2 cup = 2 1/2 cups": ["2 + 0.5 = 2.5"],
    "3 m x 4 m = 12 m²": ["3 * 4 = 12"],
    "total = 3 + 4 = 7 + 2 = 9": ["3 + 4 = 7 + 2 = 9"],
    "2x + 3 = 11\nx = 4": ["2 * X0 + 3 = 11", "X0 = 4"],
    "25% of 80 = 20": ["25 / 100 * 80 = 20"],
    "12개 - 5개 = 7개": ["12 - 5 = 7"],
    "The answer is 26 dollars": ["26"],
    "4 + * 9 = 13": [""],
    "I don't know": [],
}


@pytest.mark.parametrize("line", LINES)
def test_sums_are_found_among_words_and_units(line):
    found = [" = ".join(to_infix(side, slot_name) for side in each.sides) for each in read_working(line)]
    assert found == LINES[line]


def test_spans_are_the_sides_as_typed():
    line = r"So **16** - 3 = $\frac{26}{2}$ eggs"
    (statement,) = read_working(line)
    assert [line[slice(*span)] for span in statement.spans] == ["16** - 3", r"\frac{26}{2}"]
