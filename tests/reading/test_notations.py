from fractions import Fraction

import pytest

from eptx.reading.quantities import read_problem, read_quantities

# What is typed, what the model is shown, and the values.
REWRITTEN = [
    ("$24k, £1.5M, $3bn", "$24000, £1500000, $3000000000", "24e3 15e5 3e9"),
    ("₹2.5L, Rs.4 cr or 2m dollars", "₹250000, Rs.40000000 or 2000000 dollars", "25e4 4e7 2e6"),
    ("a baker's dozen of rolls", "13 rolls", "13"),
    ("8 degrees below zero, 2.5°C below 0, ten below zero", "-8 degrees, -2.5°C, -10", "-8 -2.5 -10"),
    ("12K people, 5 grand.", "12000 people, 5000.", "12e3 5e3"),
    ("3 lakh, two crore, 1 lakh 50 thousand", "300000, 20000000, 150000", "3e5 2e7 15e4"),
    ("2 million 500 thousand or 3 hundred thousand", "2500000 or 300000", "25e5 3e5"),
    ("a quarter million; half a million; three quarters of a billion", "250000; 500000; 750000000", "25e4 5e5 75e7"),
    ("has 2 400 bricks, 1\u202f250\u202f300.5 or 1'500", "has 2400 bricks, 1250300.5 or 1500", "2400 1250300.5 1500"),
    ("Rs 1,50,000 and 12,34,567 people", "Rs 150000 and 1234567 people", "150000 1234567"),
    ("€1.500.000 or €1.250,50", "€1500000 or €1250.50", "1500000 1250.5"),
    ("2.5e3, 4E-2, 3 x 10^4, 1.2 × 10⁻³", "2500, 0.04, 30000, 0.0012", "2500 0.04 30000 0.0012"),
    ("2³, 5^2, -3², 2**4, √81, sqrt(2.25), ∛27", "8, 25, -9, 16, 9, 1.5, 3", "8 25 -9 16 9 1.5 3"),
    ("3 dollars and 50 cents; a dollar and five cents", "$3.50; $1.05", "3.5 1.05"),
    ("£2 and 5p or twelve euros 20 cents", "£2.05 or €12.20", "2.05 12.2"),
    ("an hour and a half; two hours and a half", "1.5 hours; 2.5 hours", "1.5 2.5"),
    ("a foot and a quarter, a cup and a third", "1.25 feet, 1 1/3 cups", "1.25 4/3"),
    ("5'4\" or 6′ 2″", "5 feet 4 inches or 6 feet 2 inches", "5 4 6 2"),
    ("5'11 or 16' long", "5 feet 11 or 16 feet long", "5 11 16"),
    ("2 thirds, two fifteenths, 3 quarters of it", "2/3, 2/15, 3/4 of it", "2/3 2/15 3/4"),
    ("seven twenty-fifths, a fifteenth of it, 1 fifth of it", "7/25, 1/15 of it, 1/5 of it", "7/25 1/15 1/5"),
    ("2 / 3 of it, 2  1/2 cups, 1 and ½", "2/3 of it, 2 1/2 cups, 1 ½", "2/3 2.5 1.5"),
    ("²⁄₃, 1 3 / 4", "2/3, 1 3/4", "2/3 1.75"),
    (r"$\frac34$ cup, \(2\dfrac{1}{2}\) cups", "3/4 cup, 2 1/2 cups", "3/4 2.5"),
    (r"\$15{,}000, $25\%$, $\$4$, $3\,000 \text{ kg}$", "$15000, 25%, $4, 3000  kg", "15000 25 4 3000"),
    (r"$\sqrt{81}$, $2^{10}$, $30^\circ$, $\boxed{7}$", "9, 1024, 30°, 7", "9 1024 30 7"),
    ("**45**, *17*, __3__, `8`, <b>9</b>, $**6**", "45, 17, 3, 8, 9, $6", "45 17 3 8 9 6"),
    ("It was minus 8, then hit minus twelve degrees", "It was -8, then hit -12 degrees", "-8 -12"),
    ("4 squared, 2 to the power of 5, the square root of 81 cm", "16, 32, 9 cm", "16 32 9"),
    ("one-and-a-half cups, 3 over 4 of it", "one and a half cups, 3/4 of it", "1.5 3/4"),
    ("a dollar fifty each for 5 mil people", "$1.50 each for 5000000 people", "1.5 5e6"),
    ("１２．５ or 1\u200b200", "12.5 or 1200", "12.5 1200"),
]  # fmt: skip
ORDINARY = {
    "12 minus 8, and a number minus 3": "12 8 3",
    "3 dozen, half a dozen": "3 12 1/2 12",
    "$5 and $6, or 7$ and 8$": "5 6 7 8",
    "3*4*5 and 2 * 3 * 4, ____": "3 4 5 2 3 4",
    "a 10K race, his 401k, 24k gold, she ran 5k": "10 401 24 5",
    "2.5L of milk, and a baker's dozen is 13": "2.5 12 13",
    "It is 8 below zero and falls by 3. How many degrees below zero is it?": "8 0 3 0",
    "50 - 3k = 17": "50 3 17",
    "3 500 ml bottles, 2 100-page books, on day 2 400 came": "3 500 2 100 2 400",
    "27 / 3, and $2 / 3 pens": "27 3 2 3",
    "7 quarters and 4 halves for 190 fourth graders": "7 4 190",
    "$4 for a washer and a quarter for soap": "4",
    "$42 and 18 cents a mile": "42 18",
    "2 hours 30 minutes, 2시간 30분, 3m 20cm, 1m2cm": "2 30 2 30 3 20 1 2",
    "9cm², 4 cm2, 5㎠, 2 m^3": "9 4 5 2",
    "tenfold, quintuple, a quarter-mile, cut by a fifth.": "10 5 1/4 1/5",
    "a pair, a couple, the fourth quarter, and a third that is red": "",
}


@pytest.mark.parametrize(("text", "shown", "values"), REWRITTEN)
def test_unusual_notation_is_shown_plainly(text, shown, values):
    problem = read_problem(text)
    assert problem.plain().text == shown
    assert [each.value for each in problem.quantities] == list(map(Fraction, values.split()))
    assert not problem.doubts


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    problem = read_problem(text)
    assert [each.value for each in problem.quantities] == list(map(Fraction, ORDINARY[text].split()))
    assert not problem.rewrites and not problem.doubts


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("3 dollars and 50 cents", [3, 50]),
        ("$24k", [24]),
        ("at 10:35", [10, 35]),
        ("2 400", [2, 400]),
        ("minus 8", [8]),
        ("two fifteenths", [2]),
        ("an hour and a half", [0.5]),
        ("**45**", []),
    ],
)
def test_parts_are_the_plain_numbers_inside(text, parts):
    (quantity,) = read_quantities(text)
    assert [each.value for each in quantity.parts] == parts


def test_offsets_map_both_ways():
    text = r"**Ann** has \$24k and $\frac34$ of a pie"
    problem = read_problem(text)
    plain = problem.plain()
    assert [plain.text[slice(*span)] for span in plain.spans] == ["24000", "3/4"]
    assert [each.text for each in problem.quantities] == ["24k", r"\frac34"]
    for word in ("Ann", "pie"):
        typed, shown = ((each.index(word), each.index(word) + 3) for each in (text, plain.text))
        assert plain.to_original(*shown) == typed and plain.to_plain(*typed) == shown
