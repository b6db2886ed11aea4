import datetime

import pytest

from eptx.worksheets.marking import agrees, check

CHAIRS = "A hall has 25 rows of 60 chairs. How many chairs are there?"
PENS = "A pen costs $2.27. How much do 2 pens cost?"
# A problem, our answers, and the cells that agree, disagree and are not checked.
CASES = [
    (
        CHAIRS, [1500],
        ["1 500", "1,500 chairs.", "25 x 60 = 1500", "1500 = 25 × 60", "1.5k", "1.5E+03", 1500.0, "fifteen hundred",
         "There are 25*60=<<25*60=1500>>1500 chairs.\n#### 1500", "1500 (25 x 60)", "**1500**", r"So $\boxed{1500}$.",
         "20 x 60 = 1200, 5 x 60 = 300, 1200 + 300 = 1500", "There are 1500 chairs in the 25 rows.", "125 dozen",
         "The answer is 1500", "25 * 60 = 1400\n#### 1500",
         "about 1500", "1500 in all", "1500개", "n = 25 * 60\nn = 1500", "1.500"],
        ["1500k", "minus 1500", "-1500", "- 1500", "1500π", "1500²", "1500%", "$1500", "1500 kg", "1500 dozen", "1501",
         "25 x 60 = 1400", "1500 = 25 x 60 = 1400", "1500 and 60", "It is 1500.\n#### 15", "1500 million"],
        ["N/A", "?", "-", "see page 12", "25 x 60", "more than 1500", "<1500", "not 1500", "1400-1600", "#DIV/0!", True,
         "1500x", datetime.datetime(2026, 3, 4), "I tried 7 and then 8 and gave up"],
    ),
    (
        PENS, [4.54],
        ["$4.54", "4.54", "454 cents", "454¢", "4 dollars and 54 cents", "4,54", "$4.540"],
        ["$4.50", 4.5, "$4.5", "$5", "4.54 cents", "454", "£4.54", "4.54 kg"], [],
    ),
    ("A pen costs $0.07. How much do 2 pens cost?", [0.14], ["14c", "$.14"], ["$0.10", 0.1], []),
    ("Tea is £2. What do 3 cost?", [6], ["6 pounds", "600p"], ["6p", "$6"], []),
    (
        "Ed is 140 cm tall and grows 15 cm. How tall is he now?", [155],
        ["155", "155cm", "1.55 m", "1 m 55 cm", "1550 millimetres", "1.55 m (155 cm)"],
        ["155 m", "1.55", "1.6 m", "155 kg", "155 inches", "1 m 50 cm"], [],
    ),
    ("A 2 m rope loses 30 cm. How long is it, in cm?", [170], ["1.7 m"], ["170 m"], []),
    ("A room is 9 m by 4 m. What is its area?", [36], ["36 m²", "36 sq m", "360000 cm2"], ["36 cm²"], []),
    ("A car goes 144 km in 2 hours. What is its speed?", [72], ["72 km/h", "72 kph", "20 m/s"], ["72 mph"], []),
    (
        "Two films last 50 minutes each. How long is that?", [100],
        ["1 hour 40 minutes", "1.67 hours", "1:40", "1 h 40 min"], ["100 hours", "1.4 hours"], [],
    ),
    ("넓이는 몇 cm²입니까? 가로가 9cm, 세로가 4cm", [36], ["36㎠", "답: 36 cm2"], ["36m²"], []),
    ("How many liters are 3 jugs of 1/4 l?", [0.75], [r"\frac{3}{4}", "¾ L", "750 ml"], ["3/4 ml"], []),
    ("What is 37 divided by 5?", [7.4], ["7 R 2", "7r2", "7 remainder 2", "37 ÷ 5 = 7 R 2"], ["7 R 4", "7"], []),
    ("How many more full days is 72 hours than 24?", [2], ["2 days", "48 hours"], ["2 hours"], []),
    ("Pay starts at $40 and rises by $5. What is it in week 2?", [45], ["$45"], ["45 cents"], []),
    ("Cars hold 4. How many do 18 people need?", [5], ["5 cars"], ["4 R 2", "4.5"], []),
    ("What percent of 80 is 20?", [25], ["25%", "25", "25 percent"], ["2500%", "0.25%"], []),
    ("What part of 80 is 20?", [0.25], ["25%", "1:4", "a quarter of it"], ["0.25%", "25"], []),
    ("Share 10 by 3.", [10 / 3], [3.33, "3.3", "3 1/3", "3-1/3"], [3, "3.30", "3.34"], []),
    ("Solve x² = 25.", [-5, 5], ["x = 5 or x = -5", "±5", "5, -5", [5, -5], "x = 5 or -5"], ["5", "x = 5"], []),
    ("It was 3 degrees and fell 8.", [-5], ["minus five", "−5 °C", "5 degrees below zero"], ["5"], []),
    ("Find the root.", [2**0.5 * 3], ["3√2", "4.24"], ["3√3"], []),
    (
        "When does it end?", ["3:55"],
        ["3:55 pm", "15:55", "3.55", "five to four", datetime.time(15, 55), "오후 3시 55분"], ["3:45", "235"],
        ["later"],
    ),
    ("When does it end?", ["3:55 pm"], ["3:55", "15:55"], ["3:55 am"], []),
    (f"{CHAIRS} A. 85 B. 1500 C. 150", [1500], ["B", "(b)", "B. 1500", "1500"], ["A", "C) 150"], ["E"]),
    ("", [0], [0], ["0.1"], [" ", None, float("nan")]),
    ("", [0.00002], [2e-05], ["0.0"], []),
    ("Hello there", [], [], [], ["15"]),
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "answers", "cell", "expected"),
    [
        pytest.param(text, answers, cell, expected, id=f"{answers}-{cell}")
        for text, answers, *groups in CASES
        for cells, expected in zip(groups, (True, False, None), strict=True)
        for cell in cells
    ],
)
def test_numbers(text, answers, cell, expected):
    assert agrees({"answers": answers}, cell, text) is expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (" arin. ", True),
        ("Arin has more", True),
        ("Bo", False),
        ("Karin", False),
        ("N/A", None),
        ("Bo, then Arin", None),
    ],
)
def test_nouns(cell, expected):
    assert agrees({"answers": ["Arin"], "unknowns": [{"name": "Arin"}, {"name": "Bo"}]}, cell) is expected


def test_the_results_own_unit_decides_between_the_problems():
    result, text = {"answers": [170], "answer_text": "170 cm"}, "A 2 m rope loses 30 cm. How long is it?"
    assert [agrees(result, cell, text) for cell in ("1.7 m", "170 m")] == [True, False]


@pytest.mark.parametrize(
    ("status", "cell", "says"),
    [
        ("solved", "7", "agrees"),
        ("unsure", "7", "agrees"),
        ("solved", "8", "disagrees"),
        ("unsure", "8", "disagrees (unsure)"),
        ("solved", "N/A", "not checked"),
        ("solved", "", ""),
    ],
)
def test_the_check_column(status, cell, says):
    assert check({"status": status, "answers": [7]}, cell, "What is 3 + 4?") == says
