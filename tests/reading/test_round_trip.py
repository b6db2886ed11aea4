"""A value, written in any supported way, reads back as itself."""

from decimal import Decimal
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from eptx.algebra.infix import format_value, to_infix
from eptx.algebra.operators import ADD, DIVIDE, MULTIPLY, SUBTRACT
from eptx.algebra.solver import evaluate
from eptx.algebra.system import Constant, Node
from eptx.reading.quantities import read_problem, read_quantities
from eptx.reading.working import read_working
from eptx.reading.written_maths import read_written_maths

seeded = settings(derandomize=True, deadline=None, max_examples=60)
SMALL = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
SMALL += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
PARTS = {3: "third", 5: "fifth", 8: "eighth", 12: "twelfth", 15: "fifteenth", 25: "twenty-fifth", 40: "fortieth"}
SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def english(number):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{english(number // size)} {name}" + (f"{' and' * (rest < 100)} {english(rest)}" if rest else "")
    if number < 20:
        return SMALL[number]
    return TENS[number // 10 - 2] + (f"-{SMALL[number % 10]}" if number % 10 else "")


def korean(number):
    for size, name in ((10**8, "억"), (10**4, "만"), (1000, "천"), (100, "백"), (10, "십")):
        if number >= size:
            return (korean(number // size) if number >= 2 * size else "") + name + korean(number % size)
    return " 일이삼사오육칠팔구"[number].strip()


def assert_reads(ways, value, frame="Ann has {} of them now."):
    for way in ways:
        problem = read_problem(frame.format(way))
        assert ([each.value for each in problem.quantities], problem.doubts) == ([value], ()), way


@seeded
@given(st.integers(1, 10**8 - 1))
def test_whole_numbers(number):
    grouped, scientific = f"{number:,}", f"{Decimal(number):e}"
    digits, exponent = scientific.split("e+")
    indian = ",".join(f"{number:09}"[start : start + 2] for start in (0, 2, 4)) + f",{number % 1000:03}"
    ways = [grouped.replace(",", separator) for separator in ("", ",", " ", "\u202f", "'", "{,}", r"\,")]
    ways += [english(number), f"Rs {indian.lstrip('0,')}", f"**{grouped}**", f"${number}$", rf"\${grouped}", scientific]
    ways += [f"{digits} x 10^{exponent}", f"{digits}×10{exponent.translate(SUPERSCRIPT)}", f"√{number**2}"]
    ways += [f"${Decimal(number) / 1000}k", f"{Decimal(number) / 10**5:f} lakh", f"{Decimal(number) / 10**6:f} million"]
    assert_reads(ways, number)
    assert_reads(
        [f"-{number}", f"−{grouped}", f"minus {grouped}", f"minus {english(number)}"], -number, "It is {} now."
    )
    assert_reads([korean(number + 9)], number + 9, "값은 {} 원입니다.")


@seeded
@given(st.integers(1, 20), st.sampled_from(list(PARTS)), st.data())
def test_fractions(whole, bottom, data):
    top = data.draw(st.integers(1, bottom - 1))
    part = PARTS[bottom] + "s" * (top > 1)
    ways = [
        f"{top}/{bottom}",
        f"{top} / {bottom}",
        f"{top}⁄{bottom}",
        rf"$\frac{{{top}}}{{{bottom}}}$",
        f"{top} {part}",
    ]
    assert_reads([*ways, f"{english(top)} {part}", f"{bottom}분의 {top}"], Fraction(top, bottom))
    assert_reads(
        [f"{whole}{joint}{way}" for joint in (" ", "  ", " and ") for way in ways], whole + Fraction(top, bottom)
    )


@seeded
@given(st.integers(2, 999), st.integers(1, 99))
def test_money(dollars, cents):
    ways = [f"${dollars}.{cents:02}", f"{dollars} dollars and {cents} cents", f"£{dollars} and {cents}p"]
    assert_reads([*ways, f"{english(dollars)} euros {english(cents)} cents"], dollars + Fraction(cents, 100))


@seeded
@given(st.integers(0, 23), st.integers(1, 59))
def test_times_of_day(hour, minute):
    face, half = hour % 12 or 12, "ap"[hour // 12]
    ways = [f"{hour:02}:{minute:02}", f"{face}:{minute:02} {half}m", f"{face}.{minute:02}{half}.m."]
    assert_reads([*ways, f"{english(minute)} minutes past {face} {half}m"], 60 * hour + minute, "It opens at {} daily.")


TREES = st.recursive(
    st.integers(-40, 40).map(lambda number: Constant(Fraction(number, 4))),
    lambda inner: st.builds(Node, st.sampled_from([ADD, SUBTRACT, MULTIPLY, DIVIDE]), inner, inner),
    max_leaves=6,
)
SPELLINGS = [("+", "-", "*", "/"), ("+", "–", "x", "÷"), ("plus", "minus", "times", "divided by")]


@settings(seeded, max_examples=200)
@given(TREES.filter(lambda tree: isinstance(tree, Node)), st.sampled_from(SPELLINGS))
def test_sums(tree, signs):
    text = to_infix(tree, lambda leaf: format_value(leaf.value))
    for plain, sign in zip("+-*/", signs, strict=True):
        text = text.replace(f" {plain} ", f" {sign} ")
    text = f"What is {text}?"
    (equation,) = read_written_maths(text).system.equations
    assert evaluate(equation.right, [each.value for each in read_quantities(text)]) == evaluate(tree)


PIECES = [
    *"0123456789 .,:/-+$^*_{}()=?²√'\"\n½xk□İ", r"\frac", r"\sqrt", r"\text{", "**", " and a half", " hours",
    " dollars ", " cents", "minus ", " pm", "half past ", " thirds", " lakh", " A) ", " B) ", "시간 반",
    "분의", " of ", "one", "&#49;",
]  # fmt: skip


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_has_consistent_spans(text):
    problem = read_problem(text)
    plain = problem.plain()
    for spans in (problem.quantities, problem.rewrites):
        edges = [edge for each in spans for edge in (each.start, each.end)]
        assert edges == sorted(edges) and all(each.start < each.end <= len(text) for each in spans)
    assert [plain.to_original(*span) for span in plain.spans] == [(each.start, each.end) for each in problem.quantities]
    read_written_maths(text)
    read_working(text)
