import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelled import labelled

PROBLEMS = {
    "eggs": labelled(
        "A hen lays 16 eggs. Jo eats 3 and sells the rest at $2 each. She has 5 hats. How much does she earn?",
        "x = (16 - 3) * 2",
        explanations={"16": "the eggs laid", "3": "the eggs jo eats", "2": "the price", "x": "the money jo earns"},
    ),
    "bags": labelled("Ann has 2 bags of 2 buns. How many buns?", "x = 2 * 2"),
    "sum": labelled("Tom has 47 pens and buys 38. How many has he now?", "x = 47 + 38"),
    "cards": labelled("Sam had 82 cards and gave away 37. How many are left?", "x = 82 - 37"),
    "pens": labelled("A pen costs $1.25. How much do 6 pens cost?", "x = 1.25 * 6"),
    "flour": labelled("A bag holds 4.5 kg. Al uses 1.2 kg. How much is left?", "x = 4.5 - 1.2"),
    "drive": labelled("A car goes 60 km an hour for 2.5 hours. How far does it go?", "x = 60 * 2.5"),
    "angle": labelled("Two angles of a triangle are 72 and 41 degrees. Find the third.", "x = 180 - 72 - 41"),
    "paint": labelled("Mix 4 parts yellow to 3 blue. How much paint do 18 pints of blue make?", "x = 18 / 3 * (4 + 3)"),
    "triangle": labelled("A triangle has base 10 cm and height 6 cm. Find its area.", "x = 10 * 6 / 2"),
    "cookies": labelled("6 children share 24 cookies. How many does each get?", "x = 24 / 6"),
    "budget": labelled("A town spends half of $32 million. How much is that?", "x = 32000000 / 2"),
    "purse": labelled("Lucy spent 1/4 of her money and has $15 left. What had she?", "x = 15 / (1 - 1/4)"),
    "vans": labelled("18 kids go in vans that hold 4. How many vans?", "x = ceil(18 / 4)"),
    "coat": labelled("A coat costs $80 and is 25% off. What is the price?", "x = 80 - 80 * 25 / 100"),
    "walk": labelled("15 of 60 pupils walk. What percent walk?", "x = 15 / 60 * 100"),
    "cake": labelled("A cake needs 1 1/2 cups. How much is that for half a cake?", "x = 1.5 * 0.5"),
    "share": labelled("Share $10 among 3 people. How much each?", "x = 10 / 3"),
    "change": labelled("Al pays $5 for 3 pens at 75 cents each. What is his change?", "x = 5 - 3 * 75 / 100"),
    "room": labelled("A room is 3 m by 4 m. Find its perimeter.", "x = 2 * (3 + 4)"),
    "two": labelled("Two numbers add up to 55 and differ by 15. The larger?", "x + y = 55", "x - y = 15", asked=["x"]),
    "area": labelled("A rectangle is 3 longer than wide, with area 40. Find its width.", "x * (x + 3) = 40"),
    "film": labelled("A film starts at 3:10 pm and lasts 45 minutes. When does it end?", "x = 3:10 pm + 45"),
    "bells": labelled("Bells ring every 4 and 6 minutes. When do they ring together?", "x = lcm(4, 6)"),
    "cranes": labelled(
        "Pia folded 18 cranes. Gus folded twice as many, and Elif 33. Who folded the most?",
        *("{Pia} = 18", "{Gus} = {Pia} * 2", "{Elif} = 33"),
        candidates=["Pia", "Gus", "Elif"],
        query={"ord": "-1"},
    ),
    "maths": labelled("Solve 3x + 5 = 20"),
}
RIGHT = {
    "eggs": [
        "16 - 3 = 13 eggs\n13 eggs x $2 = $26",
        "16-3=13x2=26",
        "16 × 2 = 32\n3 × 2 = 6\n32 − 6 = 26\nShe earns $26.",
        "13 + 13 = 26",
        "(16 - 3) * 2\n= 13 * 2\n= 26",
        "26 = 13 x 2",
        "16 take away 3 is 13\n13 times 2 is 26",
        "e = 16 - 3\ne = 13\nm = 2e\nm = 26",
        "x/2 + 3 = 16\nx/2 = 13\nx = 26",
        "1) 16 - 3 = 13\n2) 13 * 2 = 26\ncheck: 26/2 = 13",
        "$26",
        "It decreased by 3 x 2 = 6\n32 - 6 = 26",
        "16 - 3 = 13\n13 x 2 = 26 on the 7th day\nAnswer: 26",
    ],
    "sum": ["47 + 38 = 85 times", "40 + 30 = 70\n7 + 8 = 15\n70 + 15 = 85", "47 + 40 = 87\n87 - 2 = 85"],
    "cards": ["37 + 3 = 40\n40 + 42 = 82\n3 + 42 = 45"],
    "pens": ["125 x 6 = 750\n$7.50", "125 x 6 = 750 cents", "6 x $1 = $6\n6 x 25c = $1.50\n$6 + $1.50 = $7.50"],
    "flour": ["4500 - 1200 = 3300 g\n3.3 kg", "4 - 1 = 3\n0.5 - 0.2 = 0.3\n3 + 0.3 = 3.3"],
    "paint": ["3n = 18\nn = 6\n7n = 42"],
    "triangle": ["10 x 6 = 60\n60 / 2 = 30 cm2", "10 x 6 / 2 = 30 m2"],
    "cookies": ["6, 12, 18, 24\n4"],
    "budget": ["32 / 2 = $16 million"],
    "purse": ["1 - 1/4 = 3/4\n3/4 = $15\n1/4 = 15 / 3 = 5\n5 x 4 = 20"],
    "drive": ["60 + 60 + 30 = 150"],
    "vans": ["18/4 = 4.5\n5 vans", "18 ÷ 4 = 4 r 2\n4 + 1 = 5", "18 ÷ 4 = 5", "5 x 4 = 20\n5 vans"],
    "coat": [
        "25% of 80 = 20\n80 - 20 = 60",
        "80 x 0.75 = 60",
        "80/4 = 20\n20 x 3 = 60",
        "100% - 25% = 75%\n75% x 80 = 60",
        "10% = 8\n5% = 4\n8 + 8 + 4 = 20\n80 - 20 = 60",
    ],
    "walk": ["15/60 = 0.25 = 25%", "15/60 x 100 = 25%"],
    "cake": ["1 1/2 ÷ 2 = 3/4", "3/2 x 1/2 = 3/4 cup"],
    "share": ["10 ÷ 3 = $3.33", "10/3 = 3 1/3"],
    "change": [
        "3 x 75c = 225c = $2.25\n$5 - $2.25 = $2.75",
        "3 x 0.75 = 2.25\n5 - 2.25 = 2.75",
        "3 x 75 = 225\n500 - 225 = 275 cents",
    ],
    "room": ["3m + 4m = 7m\n7m x 2 = 14m", "P = 2(l + w)\nP = 2(3 + 4) = 14 m", "3 + 4 + 3 + 4 = 14"],
    "two": [
        "55 + 15 = 70\n70 / 2 = 35",
        "L + L - 15 = 55\n2L = 70\nL = 35",
        "s + h = 55\ns - h = 15\n2s = 70\ns = 35",
        "n + n + 15 = 55\n2n = 40\nn = 20\n20 + 15 = 35",
        "35 + 20 = 55\n35 - 20 = 15\nAnswer: 35",
    ],
    "area": ["w(w + 3) = 40\n(w + 8)(w - 5) = 0\nw = 5"],
    "film": ["3:10 + 45 = 3:55", "10 + 45 = 55\n3:55 pm"],
    "bells": ["4, 8, 12\n6, 12\n12 minutes"],
    "cranes": ["18 x 2 = 36\n36 > 33 so Gus folded the most"],
    "maths": ["3x = 15\nx = 5", "Dividing by 1 gives 3x = 15\nx = 5", "3x = 20 - 5 = 15\nx = 15/3 = 5"],
}


@pytest.mark.parametrize(("name", "work"), [(name, work) for name, group in RIGHT.items() for work in group])
def test_any_sound_method_is_right(name, work):
    feedback = PROBLEMS[name](work=work)["feedback"]
    assert (feedback["verdict"], feedback["line"]) == ("right", None), feedback


@pytest.mark.parametrize(
    ("name", "work", "verdict", "line", "message"),
    [
        ("eggs", "16 - 3 = 12\n12 * 2 = 24", "slip", 1, "16 - 3 is not 12"),
        ("eggs", "\n16 - 3 = 13\n\n13 x 2 = $27", "slip", 4, "13 x 2 is not 27"),
        ("eggs", "16-3=12x2=24", "slip", 1, "16-3 is not 12"),
        ("eggs", "x = 13 * 2\nx = 25", "slip", 2, "13 * 2 is not 25"),
        ("eggs", "x/2 + 3 = 16\nx/2 = 19\nx = 38", "slip", 2, "x/2 = 19 does not follow"),
        ("vans", "18 ÷ 4 = 4 r 3", "slip", 1, "is not 4 remainder 3"),
        ("film", "3:10 + 45 minutes = 3:45", "slip", 1, "3:10 + 45 is not 3:45"),
        ("share", "10/3 = 3", "slip", 1, "10/3 is not 3"),
        ("cranes", "18 x 2 = 26\nElif", "slip", 1, "18 x 2 is not 26"),
        ("eggs", "16 + 3 = 19\n19 * 2 = 38", "wrong", 1, "3 is the eggs Jo eats"),
        ("eggs", "16 - 5 = 11", "wrong", 1, "needs 5"),
        ("eggs", "16 - 3 = 13\n12 * 2 = 24", "wrong", 2, "where does 12 come from"),
        ("eggs", "16 - 3 = 12\n12 + 2 = 14", "wrong", 1, "16 - 3 is not 12; and on line 2"),
        ("eggs", "16 - 3 = 13\n13 * 2 = 26\n26 + 1 = 27", "wrong", 3, "goes further"),
        ("eggs", "16 - 3 = 13\n13 * 2 = 26\nAnswer: 62", "wrong", 3, "62 is not the money Jo earns"),
        ("eggs", "16 * 2 = 32\nAnswer: $32", "wrong", 2, "32 is not"),
        ("eggs", "16 + 10 = 26", "wrong", 1, "10"),
        ("eggs", "20 + 6 = 26\nAnswer: 26", "wrong", 1, "20"),
        ("eggs", "26 * 1 = 26", "wrong", 1, "does not fit"),
        ("bags", "2 + 2 = 4", "wrong", 1, "2 + 2 does not fit"),
        ("walk", "60 / 15 = 4", "wrong", 1, "does not fit"),
        ("vans", "18/4 = 4.5\n4 vans", "wrong", 2, "round"),
        ("two", "x + y = 55\nx - y = 5\nx = 30", "wrong", 2, "5"),
        ("film", "3:10 - 45 minutes = 2:25", "wrong", 1, "2:25 is not"),
        ("pens", "125 + 6 = 131", "wrong", 1, "125"),
        ("eggs", "16 / 0 = 3", "slip", 1, "can't be worked out"),
        ("film", "4:05", "wrong", 1, "4:05 is not"),
        ("bells", "4 x 6 = 24\nAnswer: 24", "wrong", 2, "24 is not"),
        ("cranes", "Elif", "wrong", 1, "it is not Elif"),
        ("eggs", "16 - 3 = 13", "unfinished", None, "asks for the money Jo earns"),
        ("eggs", "16 * 2 = 32", "unfinished", None, "so far"),
        ("eggs", "(16 - 3) * 2", "unfinished", None, "work out"),
        ("eggs", " ", "unfinished", None, "no working"),
        ("angle", "72 + 41 = 113", "unfinished", None, "so far"),
        ("paint", "3 + 4 = 7\n18 x 7 = 126", "unfinished", None, "so far"),
        ("room", "2 x 3 = 6", "unfinished", None, "so far"),
        ("vans", "18/4 = 4.5", "unfinished", None, "round"),
        ("two", "x + y = 55", "unfinished", None, "so far"),
        ("cranes", "Gus: 18 x 2 = 36", "unfinished", None, "which one"),
        ("eggs", "16 + 2 = 18\n3 * 3 = 9\n18 + 9 - 1 = 26", "unchecked", None, "could not be compared"),
        ("eggs", "no idea", "unchecked", None, "could be read"),
        ("eggs", "16 - (3 = 13", "unchecked", None, "line 1 could not be read"),
        ("eggs", "16 - 3 = 13\n" * 400, "unchecked", None, "4000 characters"),
        ("eggs", "16 - 3 = 13\n" * 60, "unchecked", None, "150 numbers"),
    ],
    ids=lambda each: ascii(str(each)[:30]),
)
def test_the_first_fault_is_named(name, work, verdict, line, message):
    result = PROBLEMS[name](work=work)
    feedback = result["feedback"]
    assert (feedback["verdict"], feedback["line"]) == (verdict, line), feedback
    assert message in feedback["message"]
    answer = str(result["answers"][0])
    assert answer in work or answer not in feedback["message"]


def test_nobody_is_called_wrong_by_an_unsure_answer():
    result = labelled("Take 6 and 7.", "x = 6 * 7", log_prob=-3.0)(work="6 + 7 = 13")
    assert (result["status"], result["feedback"]["verdict"]) == ("unsure", "unchecked")


@pytest.mark.parametrize(
    "work",
    ["9^9^9 = 2\n" * 30, "2 * 2 = 3\n" + "3 * 3 = 3\n" * 45, "+".join("23" * 35) + "= 2", "a^2 + a = 16\n" * 30],
    ids=["powers", "squaring a slip", "a long sum", "quadratics"],
)
def test_a_long_working_is_marked_quickly(work):
    start = time.process_time()
    assert PROBLEMS["eggs"](work=work)["feedback"]["verdict"] != "right"
    assert time.process_time() - start < 5


PIECES = ["16", "3", "2", "0", "4.5", "3/4", "3:10", "x", "y", "m", "Gus", " r 2", " is ", *"+-*/^=====()%$≈,\n\n  "]


@given(st.sampled_from(sorted(set(PROBLEMS) - {"area"})), st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gets_a_verdict(name, work):
    feedback = PROBLEMS[name](work=work)["feedback"]
    assert (feedback["line"] is not None) == (feedback["verdict"] in ("slip", "wrong"))
    assert (feedback["line"] or 0) <= len(work.splitlines())
