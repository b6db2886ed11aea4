"""Reasons not to call an answer solved, however sure the model is."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from ..algebra.infix import CLOCK, HALF_DAY, minutes
from ..algebra.nonlinear import Value, is_negative
from ..algebra.system import Constant, Number, System
from ..reading.quantities import Choice
from ..records import Prediction, Reading

Answer = Value | str
_MAY_BE_NEGATIVE = re.compile(
    r"\b(?:integers?|numbers|(?:a|the|that|this|my|one|what|which|certain|unknown|mystery) number(?! of)|temperatures?"
    r"|degrees?|below|debt|owes?|overdra\w+|balance|elevation|altitude|depth|net|change in|profit|scores?|points"
    r"|value of|solve|floor|position|sequence|term)\b|°|[=□]|어떤 수|온도|기온"
)
_HOW_MANY = re.compile(r"\b(?:how many|(?:what is|find|calculate) the (?:\w+ )?number of) ((?:[\w-]+\W*){1,3})")
_MEASURE = re.compile(
    r"\b(?:(?:kilo|centi|milli)?(?:met(?:er|re)|lit(?:er|re)|gram(?:me)?|watt|second)s?|kilos?|[kcm]?[mgl]|inch(?:es)?"
    r"|f(?:oo|ee)?t|(?:yard|mile|acre|hectare|pound|lb|ounce|ton|tonne|gallon|quart|pint|cup|\w*spoon|minute|hour|day"
    r"|week|month|year|dollar|cent|euro|rupee|degree|calorie|point|unit|time|lap|serving|pizza|pie|cake|\w+byte)s?"
    r"|oz|square|cubic|percent|dozens?|mph)\b"
)
_RATE = re.compile(r"\b(?:average|mean|expect\w*|rate)\b")
_WANTS_NUMBER = re.compile(r"\bhow (?:many|much|far|long|old)\b|몇|얼마|며칠|구하[시세여]", re.IGNORECASE)
_WANTS_NOUN = re.compile(
    r"\b(?:who|whose|which)\b|누구|누가|어느|어디|무엇|무슨|어떤 것|언제|(?:가장|제일|째로|더|덜) [^.?]*구하[시세여]",
    re.IGNORECASE,
)
_KOREAN_COUNT = re.compile(r"몇 ?(?:명|마리|대|권|자루|송이|그루)")


def may_be_negative(reading: Reading) -> bool:
    return any(each.value < 0 for each in reading.quantities) or bool(_MAY_BE_NEGATIVE.search(reading.text.lower()))


def counts_things(reading: Reading) -> bool:
    """Whether the question asks how many there are of something that comes whole."""
    text = reading.text.lower()
    asked = _HOW_MANY.findall(text)
    is_count = _KOREAN_COUNT.search(text) or (asked and not any(map(_MEASURE.search, asked)))
    return bool(is_count) and not _RATE.search(text)


def _is_option(answer: Answer, choice: Choice) -> bool:
    if isinstance(answer, str) and choice.clock and choice.value is not None and re.fullmatch(CLOCK, answer):
        return (minutes(answer) - choice.value) % HALF_DAY == 0
    if isinstance(answer, str):
        return answer.lower() in choice.text.lower()
    if choice.value is None:
        return False
    decimals = re.search(r"\.(\d+)", choice.text)
    rounding = Fraction(1, 2 * 10 ** len(decimals[1])) if decimals else 0
    return abs((answer if isinstance(answer, Fraction) else Fraction(float(answer))) - choice.value) <= rounding


def impossibility(reading: Reading, answers: Sequence[Answer]) -> str | None:
    """For a story: -3 apples, or 4.5 cars."""
    is_noun = any(isinstance(each, str) and not re.fullmatch(r"[\d:]+", each) for each in answers)
    if is_noun and _WANTS_NUMBER.search(reading.text) and not _WANTS_NOUN.search(reading.text):
        return "the question asks for a number, but the model answered with a name"
    values = [each for each in answers if not isinstance(each, str)]
    if any(map(is_negative, values)) and not may_be_negative(reading):
        return "the answer is below zero, which the story doesn't allow: check the problem's numbers"
    is_whole = all(isinstance(each, Fraction) and each.denominator == 1 for each in values)
    has_parts = any(each.value.denominator != 1 and not each.text.isalpha() for each in reading.quantities)
    if not is_whole and not has_parts and counts_things(reading):
        return "the answer is not a whole number, but the question counts things: check the problem and the equations"
    return None


def misreading(reading: Reading, answers: Sequence[Answer]) -> str | None:
    if reading.doubts:
        return "; ".join(reading.doubts)
    if reading.choices and not any(_is_option(each, choice) for each in answers for choice in reading.choices):
        return "the answer is none of the options: check the options and the equations"
    return None


def makes_up_a_fact(prediction: Prediction, system: System) -> bool:
    """Whether the caller blanked a number of the model's own reading, and `system` fills the gap with another.

    A constant or a second use of a number is such a filler. A number that the caller has newly explained is not.
    """
    if not (prediction.edited and prediction.explanations and prediction.drafts):
        return False
    own = max(prediction.drafts, key=lambda each: each.log_probs["text"]).system
    if all(prediction.explanations.numbers[index] for index in own.used_numbers()):
        return False
    before = Counter(own.leaves())
    added = Counter(system.leaves()) - before
    return any(isinstance(leaf, Constant) or (isinstance(leaf, Number) and leaf in before) for leaf in added)
