"""Reads an answer as someone wrote it: "$4.50", "1 m 55 cm", "7 R 2", or a worked solution that ends in one."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from .doubts import ambiguous_numbers
from .markup import without_markup
from .quantities import read_problem
from .units import Unit, leading_unit


@dataclass(frozen=True)
class Amount:
    value: Fraction
    places: int = 0  # the decimal places that it was written with
    unit: Unit | None = None
    clock: bool = False
    has_half_of_day: bool = False  # a time with am or pm, or on the 24-hour clock


@dataclass(frozen=True)
class StatedAnswer:
    readings: tuple[tuple[Amount, ...], ...]  # "2,5" and "1 m 55 cm" may be one amount or two
    is_prose: bool = False  # so it may repeat numbers that are not the answer
    remainder: bool = False  # the amounts are a quotient and its remainder


_FINAL = re.compile(r"(?:\b(?:final )?ans(?:wer)?\b(?: is\b)?|정?답(?=[ :은]))[ :=은]*(?=[^\n]*\w)", re.IGNORECASE)
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
_CLAUSE_END = re.compile(r"[\n;→⇒]|[,.] |,(?=[a-z] ?=)| (?:and(?= [a-z] ?=)|or|so|then) ", re.IGNORECASE)
_OPERATION = re.compile(r"[\d)%] ?[-−–+*×÷x^] ?[($£€]?\d| / |\d/\d+/\d", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"^#[A-Z]|^see\b|[<>≤≥≠]|\b(?:not|than|between|at (?:least|most)|over|under)\b"
    r"|^(?!rs)[a-z]+\d+$|\d ?[xyn]\b|이상|이하|미만|초과",
    re.IGNORECASE,
)
_REMAINDER = re.compile(r"\d ?(?:r|rem|…|⋯|\.\.\.)\.? ?\d|remainder|left ?over|\bwith \d+ left|나머지", re.IGNORECASE)
_IRRATIONAL = re.compile(
    r"(?P<factor>-?[\d.]+(?:/[1-9]\d*)?)? ?(?:π|(?<![a-z] )(?<![a-z])pi\b|√(?P<square>\d{1,15}))"
    r"(?:/(?P<divisor>[1-9]\d{0,9}))?"
)
_RATIO = re.compile(r"(\d{1,30}) ?: ?(0?[1-9]\d{0,29})")


def _result_of(equation: str) -> str:
    sides = re.split("[=≈]", equation)
    return next((side for side in reversed(sides) if not _OPERATION.search(side)), sides[-1])


def _conclusion(text: str) -> str:
    """The part of a worked answer that states its result."""
    if marks := list(_FINAL.finditer(text)):
        text = text[marks[-1].end() :].partition("\n")[0]
    if not re.search("[=≈]", text):
        without_asides = re.sub(r"\([^()]*\)", "", text)
        return without_asides if re.search(r"\d", without_asides) else text
    text = re.sub(r"\([^()]*=[^()]*\)", lambda aside: "" if aside.start() else aside[0], text)
    clauses = [each for each in _CLAUSE_END.split(text) if re.search(r"\d", each)] or [text]
    named: list[str] = []  # "x = 3, y = 4" states both
    while clauses and re.match(r"\D+[=≈]", clauses[-1]) and not _OPERATION.search(clauses[-1]):
        named.insert(0, _result_of(clauses.pop()))
    if len(named) < 2 and len(clauses) == 2 and re.fullmatch(r"\D+= ?\S+", clauses[0]) and "=" not in clauses[1]:
        named = [_result_of(each) for each in clauses]  # "x = 5 or -5"
    return "; ".join(named) if named else _result_of(clauses[-1])


def _amounts(text: str, pounds_are_money: bool) -> tuple[Amount, ...] | None:
    problem = read_problem(f"at {text}")  # "at" stops "4)" being a list mark, and makes "4:30" a time
    plain = problem.plain()
    if len(problem.doubts) > len(ambiguous_numbers(plain.text)):
        return None
    amounts: list[Amount] = []
    for quantity, (start, end) in zip(problem.quantities, plain.spans, strict=True):
        shown, following = plain.text[start:end], plain.text[end : end + 40]
        if amounts and shown.lower().startswith("dozen"):
            amounts[-1] = replace(amounts[-1], unit=leading_unit(shown))
            continue
        sign = re.search(
            r"[$£€₹₩] ?$|(?<=^[-−–])[$£€]", plain.text[max(0, start - 2) : start] if shown[0].isalnum() else shown
        )
        decimals = re.search(r"\.(\d+)$", shown)
        value = -quantity.value if re.match(r"(?: ?°\w?| degrees?)? below (?:0|zero)", following) else quantity.value
        if shown.lower() in ("0", "zero") and plain.text.endswith("below ", 0, start):
            continue
        is_whole_day = bool(re.search(r"[ap]\.? ?m|noon|night|morning|evening", shown.lower())) or not 60 <= value < 780
        unit = leading_unit(sign[0] if sign else following, pounds_are_money)
        amounts.append(Amount(value, len(decimals[1]) if decimals else 0, unit, quantity.clock, is_whole_day))
    return tuple(amounts)


def _joined(amounts: Sequence[Amount]) -> tuple[Amount, ...]:
    """Adds up the parts of a compound measure, such as 1 m 55 cm."""
    joined: list[Amount] = []
    for amount in amounts:
        larger, smaller = joined[-1].unit if joined else None, amount.unit
        if larger and smaller and larger.dimension == smaller.dimension and larger.size > smaller.size:
            amount = replace(amount, value=joined.pop().value * larger.size / smaller.size + amount.value)
        joined.append(amount)
    return tuple(joined)


def _irrational(match: re.Match[str]) -> str:
    factor = _amounts(match["factor"] or "1", False) or (Amount(Fraction(1)),)
    constant = math.sqrt(int(match["square"])) if match["square"] else math.pi
    return f" {float(factor[0].value) * constant / int(match['divisor'] or 1):.12f} "


def _spellings(text: str) -> Iterator[str]:
    """The text, and what else it may mean."""
    if re.search(r"\d,(?:\d\d?|\d{4,})(?!\d)", text) and text.count(",") == 1:
        yield text.replace(",", ".")
    elif re.search(r"\d\.\d{3}(?!\d)", text) and ambiguous_numbers(text):
        yield text.replace(".", "")
    if ratio := _RATIO.fullmatch(text):
        yield f"{ratio[1]}/{ratio[2]}"
        yield f"{ratio[1]} hours {ratio[2]} minutes"
    if korean_time := re.search(r"(오[전후])? ?(\d\d?)시(?!간) ?(\d\d?|반)?", text):
        half = {"오전": " am", "오후": " pm", None: ""}[korean_time[1]]
        yield f"{korean_time[2]}:{(korean_time[3] or '0').replace('반', '30'):0>2}{half}"
    yield text


def read_answer(text: str, pounds_are_money: bool = False) -> StatedAnswer | None:
    """None if `text` states no number, leaves a sum undone, or only bounds the answer."""
    text = re.sub(r"<<[^<>]*>>", "", text).rpartition("####")[2]  # GSM8K's calculator notes and result
    text = without_markup((_BOXED.findall(text) or [text])[-1]).text
    text = _conclusion(text).strip()
    text = re.sub(r"^[-−–] (?=\d)", "-", text)
    text = re.sub(r"^(\d\d?:\d\d):00\b", r"\1", text)  # a spreadsheet's time has seconds
    text = re.sub(r"^(?:±|\+/?-) ?(.+)", r"-\1; \1", text)
    if len(text) < 200:
        text = _IRRATIONAL.sub(_irrational, text)
    if _NO_ANSWER.search(text.replace("left over", "")):
        return None
    is_remainder = bool(_REMAINDER.search(text))
    readings = []
    for spelling in _spellings(text):
        is_undone = _OPERATION.search(re.sub(r"\b\d+-\d+/\d+", "", read_problem(f"at {spelling}").plain().text))
        if not is_undone and (amounts := _amounts(spelling, pounds_are_money)):
            readings += [_joined(amounts), amounts]
    if not readings:
        return None
    is_prose = len(re.findall(r"[a-z]{2,}|[가-힣]{2,}", re.sub(r"\b(?:and|or)\b", "", text.lower()))) > 2
    return StatedAnswer(tuple(dict.fromkeys(readings)), is_prose, is_remainder and len(readings[-1]) == 2)
