"""What the reader could not account for in a plain text, each with what to type instead."""

import re
from collections.abc import Callable, Iterator, Sequence

from .notations import SUPERSCRIPTS
from .numerals import LIST_MARK, UNIT_POWER, Quantity
from .rewriting import after, before

MAX_DOUBTS = 10
_START = r"(?<![\d.,])"
_UNIT = r"(?:[cdkm]?m|ft|in|yd|mi|s|(?:centi|kilo|milli)?met(?:er|re)s?|feet|foot|inch(?:es)?|yards?|miles?|units?)"
_SQUARED_UNIT = re.compile(rf"{UNIT_POWER}|(?:(?<![a-z]){_UNIT}\.?|미터)(?:[²³]|\^[23](?!\d))", re.IGNORECASE)


def _decimal_comma(match: re.Match[str]) -> str:
    return f"{match[0]} was read as two numbers: write {match[0].replace(',', '.')} if it is a decimal"


def _thousands_point(match: re.Match[str]) -> str | None:
    is_euros = re.search(r"(?:€|\beur|\brp\.?) ?$", before(match)) or re.match(r" ?(?:€|eur)", after(match))
    is_price = re.search(r"[$£] ?$", before(match)) and match[0].endswith("0")
    is_count = re.match(
        r" (?:people|inhabitants|residents|students|visitors|books|tickets|cars)\b|원|명|개", after(match)
    )
    if not (is_euros or is_price or is_count or match[0].endswith("00")):
        return None
    decimal = match[0].rstrip("0").rstrip(".") if match[0].endswith("0") else f"{match[0]}0"
    return f"{match[0]} is ambiguous: write {match[0].replace('.', '')} or, if it is a decimal, {decimal}"


def _grouping(match: re.Match[str]) -> str | None:
    if re.fullmatch(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?", match[0]):
        return None
    return f"{match[0]} is ambiguous: write one number without separators, or several with a comma and a space between"


def _repeating(match: re.Match[str]) -> str:
    return f"{match[0]} may be a repeating decimal: write it as a fraction"


def _pi(match: re.Match[str]) -> str | None:
    if re.search(r"3\.14|22/7|원주율", before(match, 300) + after(match, 300)):
        return None
    return "π was not read: write its value, such as 3.14"


def _unread(advice: str) -> Callable[[re.Match[str]], str]:
    return lambda match: f"{match[0].strip()} was not read: {advice}"


_Check = tuple[str, Callable[[re.Match[str]], str | None]]
_AMBIGUOUS_NUMBERS: tuple[_Check, ...] = (
    # A longer run, or a pair in brackets, is a list.
    (r"(?<![\d(\[])(?<!\d[,.])\d{1,100},\d{1,2}(?!\d|[,./]\d)", _decimal_comma),
    (rf"{_START}[1-9]\d{{0,2}}\.\d{{3}}(?!\d|[.,]\d)", _thousands_point),
    (
        rf"{_START}(?<![(\[])\d{{1,100}}(?:,\d{{4,100}}|(?:,\d\d){{0,9}}(?:,\d{{3}}){{1,30}}(?:,\d\d?)?)(?!\d|,\d)",
        _grouping,
    ),
    (rf"{_START}\d{{1,100}}(?:\.\d{{1,100}}){{2,30}}", _grouping),
    (
        rf"{_START}(?<![:/])\d{{1,3}},? 0\d{{1,2}}(?![\d:/]|\.\d)|{_START}(?<!\d )\d{{3}}(?: \d{{3}}){{2}}(?!\d| \d)",
        _grouping,
    ),
    (rf"{_START}\d{{1,100}}\.(?:\d{{2,100}}(?:\.\.\.|…)|\d{{1,100}}[\u0305\u0307])", _repeating),
    (r"(?<!\w)\d{1,100}(?-i:[Ol]\d{1,9}|O{1,9})\b", _unread("it has a letter where a digit may be meant")),
)
_UNREAD_SIGNS: tuple[_Check, ...] = (
    (
        rf"[a-z\d.)]{{0,12}}(?:[⁻ⁿ{SUPERSCRIPTS}]{{1,9}}|\^[-\w(]{{0,9}}|(?<=[\d)])\*\*\d)",
        _unread("write the power's value"),
    ),
    (r"[√∛∜] ?[\w.]{0,12}|\bsqrt\b", _unread("write the root's value as a decimal")),
    ("π", _pi),
    (r"(?<!\d)\d{1,9}!(?= ?[-+*/×÷=?]| (?:ways|times|divided|plus|minus)\b)", _unread("write the factorial's value")),
    (r"\|-?[\w.]{1,12}(?: ?[-+] ?\w{1,9})?\|(?![\w-]{1,12}\|)", _unread("write the absolute value as a number")),
    (r"\b(?:log|ln|sin|cos|tan)(?:\d{0,3}\(|(?<!log) \d)", _unread("write its value as a decimal")),
    (r"\\[a-z]{2,20}", _unread("write it without LaTeX")),
    (r"[±∓∞∑∏∫∂≤≥≠≡∈∩∪⌊⌈‰‱₀-₉⅟↉Ⅰ-ↂ]", _unread("write it in plain numbers and words")),
)
_NUMBER_CHECKS = [(re.compile(pattern, re.IGNORECASE), message) for pattern, message in _AMBIGUOUS_NUMBERS]
_SIGN_CHECKS = [(re.compile(pattern, re.IGNORECASE), message) for pattern, message in _UNREAD_SIGNS]
_MAY_HAVE_SIGNS = re.compile(r"[^ -\[\]_-{}~\n가-힣’]|\*\*|\d!|sqrt|log|ln|(?:sin|cos|tan)[ (\d]")


def _messages(
    text: str, checks: Sequence[tuple[re.Pattern[str], Callable[[re.Match[str]], str | None]]]
) -> Iterator[str]:
    for pattern, message in checks:
        yield from filter(None, map(message, pattern.finditer(text)))


def ambiguous_numbers(text: str) -> list[str]:
    return list(_messages(text, _NUMBER_CHECKS)) if re.search(r"\d[.,Ol ]+\d|\dO", text) else []


def _unread_digits(text: str, quantities: Sequence[Quantity]) -> Iterator[str]:
    list_mark = LIST_MARK.match(text)
    position = list_mark.end() if list_mark else 0
    for start, end in [*((each.start, each.end) for each in quantities), (len(text), len(text))]:
        for digits in re.findall(r"\d+", text[position:start]):
            yield f"{digits[:20]} was not read: write it as a plain number, with a space on each side"
        position = end


def find_doubts(text: str, quantities: Sequence[Quantity]) -> tuple[str, ...]:
    """`quantities` are those read in `text`."""
    text = _SQUARED_UNIT.sub(lambda match: " " * len(match[0]), text)
    doubts = ambiguous_numbers(text)
    if _MAY_HAVE_SIGNS.search(text):
        doubts += _messages(text, _SIGN_CHECKS)
    doubts += _unread_digits(text, quantities)
    return tuple(dict.fromkeys(doubts))[:MAX_DOUBTS]
