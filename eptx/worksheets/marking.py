"""Compares a result with the answer that the user's file gives."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..algebra.infix import HALF_DAY
from ..answering.results import Result
from ..reading.answers import Amount, StatedAnswer, read_answer
from ..reading.quantities import ProblemText, read_problem
from ..reading.units import Unit, leading_unit, raised, units_in

_COUNT = Unit("count", Fraction(1))
_MONEY = Unit("money", Fraction(1))
_MEASURES = ("length", "area", "volume", "mass", "money")
_ASKED_UNIT = re.compile(r"\bhow many |\bwhat (?=per ?cent)|몇 ?", re.IGNORECASE)
_IN_UNIT = re.compile(r"\b(?:in|into|to) (?=[a-z]{2})(?!(?:second|day|week|month|year)\b|\w+ \d)", re.IGNORECASE)
_TIME = re.compile(r"(?:[01]?\d|2[0-4]):[0-5]\d(?: [ap]m)?")
_NO_NOUN = re.compile(r"n/?a|tb[acd]|none|null|unknown|idk|no answer|.*\bknow|see .*|#.*|모름|없음|\W*")
_CURRENCIES = {"$": r"\$|dollar", "£": "£|pence", "€": "€|euro", "₹": "₹|rupee", "₩": r"₩|\d ?원"}


def _cell_text(expected: Any) -> str:
    if isinstance(expected, list):
        return "; ".join(map(_cell_text, expected))
    if expected is None or expected != expected:  # NaN is how pandas writes an empty cell
        return ""
    return f"{Decimal(str(expected)):f}".removesuffix(".0") if isinstance(expected, float) else str(expected).strip()


def _chosen(cell: str, problem: ProblemText) -> str:
    """An option's text in place of its letter: "C", "(c)" or "C. 54"."""
    for choice in problem.choices:
        label = re.escape(choice.label)
        if choice.label.isdigit():
            label = rf"(?!\d+$){label}"  # a bare 3 is the answer itself
        if match := re.fullmatch(rf"(?:option |answer:? )?\(?{label}(?:[.):]+(?: (.+))?|번)?", cell, re.IGNORECASE):
            return match[1] or choice.text
    return cell


def _noun(text: str) -> str:
    return re.sub(r"^(?:the|an?) |(?:입니다|이다)?[.!]?$", "", " ".join(text.casefold().split()))


def _names(noun: str, sentence: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(_noun(noun))}(?![a-z\d])", sentence))


def _noun_agrees(result: Result, cell: str) -> bool | None:
    stated, (answer, *_) = _noun(cell), result["answers"]
    if stated == _noun(answer):
        return True
    if _NO_NOUN.fullmatch(stated) or re.search(r"\bnot\b|n't|아니", stated):
        return None
    others = [each["name"] for each in result.get("unknowns", ()) if not _names(each["name"], _noun(answer))]
    names_another = any(_names(other, stated) for other in others)
    if _names(answer, stated):
        return None if names_another else True
    return False if names_another or len(stated.split()) <= 3 else None


def _time_agrees(stated: Amount, ours: Amount) -> bool:
    if stated.clock:
        period = 2 * HALF_DAY if ours.has_half_of_day and stated.has_half_of_day else HALF_DAY
        return (stated.value - ours.value) % period == 0
    hour, minute = divmod(stated.value * 100, 100)  # "3.55" and "4" are times too
    return not stated.unit and 0 <= hour <= 24 and minute < 60 and (60 * hour + minute - ours.value) % HALF_DAY == 0


def _asked_unit(text: str) -> Unit | None:
    """From "how many metres", "in cm" or "몇 cm". Anything else after "how many" is counted."""
    question = re.split(r"(?<=[.?!])\s+", text.strip())[-1]
    in_pounds = "£" in text
    if asking := _ASKED_UNIT.search(question):
        words = question[asking.end() :].split()[:6]
        # The unit may follow a word or two, as in "how many more full days".
        phrases = [" ".join(words[skip:]) for skip in range(3) if all(word.isalpha() for word in words[:skip])]
    else:
        phrases = [question[match.end() : match.end() + 40] for match in _IN_UNIT.finditer(question)]
    units = (leading_unit(phrase, in_pounds) for phrase in phrases)
    return next(filter(None, units), _COUNT if asking else None)


def _our_amounts(result: Result, text: str) -> list[Amount]:
    """Each answer, with its unit where the result or the question states one."""
    written = read_answer(result.get("answer_text") or "", "£" in text)
    units = {each.value: each.unit for each in written.readings[-1]} if written else {}
    asked = _asked_unit(text) if len(result["answers"]) == 1 else None
    amounts = []
    for answer in result["answers"]:
        if isinstance(answer, str) and (time := read_answer(answer)):
            amounts.append(time.readings[-1][0])
        else:
            value = Fraction(str(answer))
            amounts.append(Amount(value, unit=units.get(value) or asked))
    return amounts


def _possible_units(stated: Unit, text: str) -> set[Unit]:
    """What an answer without a stated unit may be in, if it is of the cell's dimension."""
    mentioned = set(units_in(text))
    lengths, times = ([each for each in mentioned if each.dimension == name] for name in ("length", "time"))
    derived = {raised(length, power) for length in lengths for power in (2, 3)}
    derived |= {Unit("speed", length.size / time.size) for length in lengths for time in times}
    if any(each.dimension == "money" for each in mentioned):
        mentioned.add(_MONEY)  # prices in cents add up to dollars
    for units in (mentioned, derived):
        if alike := {each for each in units if each.dimension == stated.dimension}:
            return alike
    if stated.dimension == "count":
        return {_COUNT}
    has_other_measure = stated.dimension in _MEASURES and any(each.dimension in _MEASURES for each in mentioned)
    return set() if has_other_measure else {stated}


def _is_close(stated: Amount, value: Fraction, fewest_places: int) -> bool:
    """A decimal may be `value` rounded, to `fewest_places` or more."""
    may_be_rounded = stated.places > 0 and stated.value != 0
    rounding = Fraction(1, 2 * 10 ** max(stated.places, fewest_places)) if may_be_rounded else 0
    return abs(stated.value - value) <= rounding + abs(value) / 10**12


def _amount_agrees(stated: Amount, ours: Amount, text: str) -> bool:
    if ours.clock or stated.clock:
        return ours.clock and _time_agrees(stated, ours)
    if stated.unit is None:
        units = [ours.unit] if ours.unit else list(units_in(text))
        return _is_close(stated, ours.value, 2 if any(each.dimension == "money" for each in units) else 1)
    if stated.unit.dimension == "percent" and ours.unit != stated.unit:
        counts_percent = ours.unit is None and (not text or stated.unit in units_in(text))
        return _is_close(stated, 100 * ours.value, 1) or (counts_percent and _is_close(stated, ours.value, 1))
    for unit in [ours.unit] if ours.unit else _possible_units(stated.unit, text):
        if unit.dimension != stated.unit.dimension:
            continue
        value = ours.value * unit.size / stated.unit.size
        # 1.6 m is not 155 cm, nor 4.5 dollars 4.54, but 1.67 hours is 100 minutes.
        is_exact = unit != stated.unit and (1000 * value).denominator == 1
        if _is_close(stated, value, 3 if is_exact else 2 if unit == _MONEY else 1):
            return True
    return False


def _all_agree(stated: Sequence[Amount], ours: Sequence[Amount], text: str) -> bool:
    """In any order."""
    unmatched = list(stated)
    for answer in ours:
        match = next((each for each in unmatched if _amount_agrees(each, answer, text)), None)
        if match is None:
            return False
        unmatched.remove(match)
    return not unmatched


def _division_agrees(quotient: Fraction, remainder: Fraction, answer: Fraction, numbers: set[Fraction]) -> bool:
    """Whether "7 R 2" is the division that gave `answer`, or one whose quotient or remainder was asked for."""
    for divisor in (each for each in numbers if each > remainder >= 0):
        is_the_problems = quotient * divisor + remainder in numbers
        if _is_close(Amount(quotient + remainder / divisor), answer, 0) and (remainder or is_the_problems):
            return True
        if is_the_problems and answer in (quotient, remainder):
            return True
    return False


def _has_other_currency(cell: str, text: str) -> bool:
    stated, asked = (
        {sign for sign, name in _CURRENCIES.items() if re.search(name, each.lower())} for each in (cell, text)
    )
    return bool(stated and asked and not stated & asked)


def _numbers_agree(ours: list[Amount], stated: StatedAnswer, problem: ProblemText) -> bool | None:
    numbers = {each.value for each in problem.quantities}
    if stated.remainder and len(ours) == 1:
        quotient, remainder = stated.readings[-1]
        return _division_agrees(quotient.value, remainder.value, ours[0].value, numbers)
    readings = list(stated.readings)
    if stated.is_prose:  # "There are 1500 chairs in the 25 rows."
        readings += [tuple(each for each in reading if each.value not in numbers) for reading in readings]
    if any(_all_agree(reading, ours, problem.text) for reading in readings):
        return True
    return None if stated.is_prose and all(len(reading) != len(ours) for reading in readings) else False


def agrees(result: Result, expected: Any, text: str = "") -> bool | None:
    """None if nothing could be checked. `text` is the problem, which says what the units and the options are."""
    cell, answers = _cell_text(expected), result["answers"]
    if not cell or not answers:
        return None
    problem = read_problem(text)
    cell = _chosen(cell, problem)
    if any(isinstance(each, str) and not _TIME.fullmatch(each) for each in answers):
        return _noun_agrees(result, cell)
    stated = read_answer(cell, "£" in text)
    if stated is None:
        return None
    if _has_other_currency(cell, text):
        return False
    return _numbers_agree(_our_amounts(result, problem.plain().text), stated, problem)


def check(result: Result, expected: Any, text: str) -> str:
    """What the `check` column says. It is empty beside an empty cell."""
    agreement = agrees(result, expected, text)
    if agreement is None:
        return "not checked" if _cell_text(expected) else ""
    if agreement:
        return "agrees"
    return "disagrees (unsure)" if result["status"] == "unsure" else "disagrees"
