from fractions import Fraction

import pytest

from eptx.algebra.solver import solve
from eptx.algebra.system import Number
from eptx.reading.quantities import read_quantities
from eptx.reading.written_maths import read_written_maths

ANSWERS = {
    "What is (8 + 4) ÷ 3?": "4", "What is 12 – 4?": "8", "12-4": "8", "What is -5 - (-3)?": "-2", "5 -3 =": "2",
    "6 / 2 / 3": "1", "12 ÷ 3/4": "16", "1/2 / 1/4": "2", "-3²": "-9", "(-3)²": "9", "2^3^2": "512", "2^-2": "1/4",
    "Evaluate 14 + 6 * 9": "68", "4 x 9 = ?": "36", "4x9": "36", "3 x -2": "-6", "2 X (3 + 4)": "14", "5-2/3": "13/3",
    "[2 + 3] · {4 − 1}": "15", "(3)(4)": "12", "3 1/4 + 1 1/2": "19/4", "|-5| + 3": "8", "$4.50 + $2.25": "6.75",
    "Q4. 7 + 8 + 16 = ?": "31", "2) 45 + 38 - 19": "64", "1) -5 + 3": "-2", "12 : 4 = ?": "3",
    "1,200 + 2 400 + 1": "3601",
    "What is 2³ times 5?": "40", "What is √81 divided by 3?": "3", "What is √81?": "9", "√(9 + 16)": "5", "2√9": "6",
    "what's 15% of 80": "12", "7 squared": "49", "2 to the power of 5": "32", "2 to the 3rd power": "8",
    "What is twelve minus eight?": "4", "two plus three times four": "14", "What is half of 18?": "9", "Double 8": "16",
    "What is minus 8 plus 3?": "-5", "Find the square root of 144.": "12", "What is two thirds of 30?": "20",
    "Find the sum of 23, 14 and 3.": "40", "Find the product of 4 and 1/2.": "2", "Subtract 3 from 10": "7",
    "What is the difference between 3 and 10?": "7", "Divide 12 by 4.": "3", "What is 19 less than 56?": "37",
    "What is the remainder when 38 is divided by 5?": "3", "17 mod 5": "2", "gcd(12, 18)": "6", "gcd(12,18)": "6",
    "gcd(84,144)": "12", "min(151,99,127)": "99", "gcd(1,200, 90)": "30",
    "What is the LCM of 4 and 6?": "12", "Find the greatest common factor (GCF) of 8, 12 and 20": "4",
    "Round 3.46 to the nearest tenth.": "3.5", "What is 8,362 to the nearest thousand?": "8000",
    "Work out 2 ÷ 3 to 2 decimal places": "0.67", "Round 45,678 to the nearest ten thousand": "50000",
    "Solve x² + 5 = 30.": "-5 5", r"Solve $\frac{x}{2} - 1 = 6$.": "14", r"$6 \div \frac{2}{3}$": "9",
    r"Compute \(\sqrt{3^2 + 4^{2}} \times \left(1 + \frac12\right)\)": "7.5", r"$\frac{x+1}{3} = \frac{2}{3}x$": "1",
    "Solve for n: 7n + 5 = 61": "8", "3(x+1) = 2x -3": "-6", "x^2/4 = 9": "-6 6", "m^2 = 49": "-7 7",
    "50 - 3k = 17": "11",
    "1/2 x = 4": "8", "(x - 1)(x + 2) = 0": "-2 1", "2x(x + 1) = 4": "-2 1", "x : 15 = 8 : 20": "6", "4 x n = 20": "5",
    "y = 4x and x + y = 45": "9 36", "x + y = 31, x - y = 9. What is y?": "11", "m - n = 14\nm + n = 60\nn = ?": "23",
    "If xy = 12 and x - y = 0 + x - 3, find x.": "4", "Work out the value of 5a + 13 when a = 8.": "53",
    r"\begin{cases} x + y = 5 \\ x - y = 1 \end{cases}": "3 2", "What value of h makes 9(h - 4) = 63 true?": "11",
    "□ + 5 = 12": "7", "Fill in the blank: 8 × __ = 56": "7", "? - 4 = 9": "13", "☐ + ☐ = 10": "5", "3/4 = ?/8": "6",
    "? x 6 = 42": "7",
    "7 times what is 56?": "8", "20 is what percent of 80?": "25", "15 is 30% of what number?": "50",
    "What is 3 + 4? What is 5 × 6?": "7 30", "Calculate: a) 3 + 4 b) 5 + 6": "7 11", "6 × 9 = ?\nA. 15\nB. 54": "54",
    "3 + 4 × 2를 계산하시오.": "11", "12 나누기 4는 얼마입니까?": "3", "□ 안에 알맞은 수를 구하시오. □ × 6 = 42": "7",
    "A+B=30, A/B=4일 때, A-B는?": "18", "12와 18의 최대공약수를 구하시오.": "6", "80의 15%는 얼마입니까?": "12",
    "어떤 수 + 5 = 12일 때 어떤 수를 구하세요.": "7", "방정식 2x + 3 = 11을 푸시오.": "4",
}  # fmt: skip
NOT_ONLY_MATHS = [
    "Tom has 3 + 4 apples and eats 2. How many are left?", "What is 5 kg + 300 g?", "What is 5?", "x = 5", "Hello", "",
    "6 ÷ 2(1 + 2)", "1/2x = 4", "8^1/3", "√2x = 4", "80 + 15%", "minus 3 squared", "2/3 squared", "2,5 + 1", "5! + 1",
    "What is the sum of 3 and 4 times 2?", "Estimate 49 × 21", "Find the positive solution of x² = 4",
    "What is 3 of 12?",
    "Simplify 5a + 7b - 2a", "x + y = 5", "Is 3 + 4 = 7?", "Is 5 less than 12?", "Simplify 10:15", "3 + 4 = 7 + 2 = ?",
    "What is 3/4 as a percent?", "What is 3:45 pm + 20?", "Round 3.46", "What is 20% more than 50?", "3 m = ? cm",
    "3□ + 5 = 40", "3A+5=40일 때 A를 구하시오.", "(1 + 2", "2 +", "4π + 1", "x + 3 > 5", "Subtract 3 and 10", "1/2/3/4",
    "add 15% to $32", "What is 3 and 4?", "A number plus 5 is 12. Find it.", "(" * 150 + "1", "1" + " + 1" * 300,
]  # fmt: skip


@pytest.mark.parametrize("text", ANSWERS)
def test_written_maths_is_solved_exactly(text):
    maths = read_written_maths(text)
    solution = solve(maths.system, [each.value for each in read_quantities(text)])
    answers = [root[index] for root in solution.roots for index in maths.asked]
    assert answers == list(map(Fraction, ANSWERS[text].split()))


@pytest.mark.parametrize("text", NOT_ONLY_MATHS, ids=lambda text: text[:50])
def test_stories_and_two_readings_are_refused(text):
    assert read_written_maths(text) is None


def test_unknowns_keep_their_letters_and_literals_are_the_texts_numbers():
    maths = read_written_maths("If 2p = -6 and x + p = 1, what is 5x?")
    assert (maths.names, maths.asked) == (("p", "x", "y"), (2,))
    assert [leaf.index for leaf in maths.system.leaves() if isinstance(leaf, Number)] == [0, 1, 2, 3]
