import pytest

from eptx.reading.quantities import read_problem, read_quantities

STEM = "A crate holds 6 melons. How many melons are in 9 crates?"


@pytest.mark.parametrize(
    "options",
    [
        "\nA. 15\nB. 45\nC. 54", " A) 15 B) 45 C) 54", " (a) 15, (b) 45, or (c) 54.", "\n[A] 15\n[B] 45\n[C] 54\n",
        "\n\nOptions:\n- A: 15\n- B: 45\n- C: 54\nAnswer:", " ①15 ②45 ③54", "\n1) 15\n2) 45\n3) 54",
        "\n1. 15\n2. 45\n3. 54", " (i) 15 (ii) 45 (iii) 54", "\nA 15\nB 45\nC 54", " Choices: 15, 45 or 54",
        "\n- 15\n- 45\n- 54", "\n**A.** 15 melons\n**B.** 45 melons\n**C.** 54 melons", " A.15 B.45 C.54",
        r" $\textbf{(A)}\ 15 \qquad \textbf{(B)}\ 45 \qquad \textbf{(C)}\ 54$", " a ) 15 , b ) 45 , c ) 54",
    ],
)  # fmt: skip
def test_options_are_not_the_problems_numbers(options):
    problem = read_problem(STEM + options)
    assert [each.value for each in problem.choices] == [15, 45, 54]
    assert [each.value for each in read_quantities(STEM + options)] == [6, 9]
    assert problem.plain().text == STEM


def test_each_option_has_its_label_text_and_value():
    choices = read_problem(f"{STEM} A. $2k B. 3:55 C. 1/2 D. none of these").choices
    assert [(each.label, each.text, each.value, each.clock) for each in choices] == [
        ("A", "$2k", 2000, False),
        ("B", "3:55", 235, True),
        ("C", "1/2", 0.5, False),
        ("D", "none of these", None, False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "A crate holds 6 melons. a) How many are in 9 crates? b) How many are in 4?",
        "A crate holds 6 melons. How many are in (a) 9 crates (b) 4 crates",
        "Jar B has 3 more than jar A. Jar C has 5 more than jar B. How many has jar C?",
        "Which is the largest? A. 0.8 B. 0.75 C. 0.09",
        "Tom has $20. Which is cheaper? A) 3 pens for $6 B) 5 pens for $8",
        "What do 2 of each cost?\nA. $3\nB. $5\nAnd what do 4 cost?",
    ],
)
def test_parts_of_the_problem_are_no_options(text):
    problem = read_problem(text)
    assert not problem.choices and not problem.rewrites
