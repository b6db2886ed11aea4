"""The answer as a person writes it: "84 melons", "$3.50", "3/4 cup", "25%", "3:55 pm"."""

import re
from fractions import Fraction

from pluralizer import Pluralizer

from ..algebra.infix import format_value, has_unknown
from ..algebra.nonlinear import Value
from ..algebra.operators import ROUND
from ..algebra.system import System, Unknown
from ..reading import korean
from .capitals import Capitals
from .clocks import clock_text, is_time_of_day
from .notation import Notation
from .verdict import Verdict

_CURRENCIES = ("$", "£", "€", "₹", "¥", "₩")
_LARGEST_PLAIN_DENOMINATOR = 16  # people write 3 1/3 and 5/16, but "about 2.71" for 2 17/24
_MOST_PLACES = 6
# The counted noun comes before these: "miles per hour", "cups of flour".
_AFTER_THE_NOUN = re.compile(r"(?= (?:per|of|an?|each|celsius|fahrenheit)\b)|(?=/)|$", re.IGNORECASE)
_INFLECTION = Pluralizer()


def _singular(unit: str) -> str:
    head, rest = _AFTER_THE_NOUN.split(unit, maxsplit=1)
    before, gap, noun = head.rpartition(" ")
    is_symbol = len(noun) <= 2  # "ms" is no plural of "m"
    return unit if is_symbol else before + gap + _INFLECTION.singular(noun) + rest


def _decimal(value: Fraction, places: int | None = None) -> str:
    """Of a value that is not negative. Five digits or more are grouped, so a year is not."""
    whole, _, part = format_value(value).partition(".")
    part = part.ljust(places or 0, "0")
    return (f"{int(whole):,}" if len(whole) > 4 else whole) + (f".{part}" if part else "")


def _mixed(value: Fraction) -> str:
    whole, part = divmod(value, 1)
    return f"{whole} {part}" if whole else str(part)


def _rounded(value: Fraction) -> Fraction:
    """To two places, or to as many more as two digits need."""
    assert ROUND.apply
    places = next((places for places in range(2, 20) if value * 10**places >= 10), 20)
    rounded: Fraction = ROUND.apply(value, Fraction(1, 10**places))
    return rounded


def amount_text(value: Value, unit: str = "", in_fractions: bool = False) -> str:
    """`unit` is spelled as after a plural."""
    signed = value if isinstance(value, Fraction) else Fraction(float(value))
    size, is_money = abs(signed), unit in _CURRENCIES
    is_exact = isinstance(value, Fraction)
    has_decimal = is_exact and 10**_MOST_PLACES % size.denominator == 0
    wants_fraction = in_fractions or (not has_decimal and size.denominator <= _LARGEST_PLAIN_DENOMINATOR)
    is_fraction = is_exact and wants_fraction and size.denominator != 1 and not is_money
    if is_fraction and not (unit == "%" and has_decimal):
        number, hedge = _mixed(size), ""
    else:
        hedge = "" if has_decimal else "about "
        shown = size if has_decimal else _rounded(size)
        number = _decimal(shown, 2 if is_money and size.denominator != 1 else None)
    start = hedge + ("-" if signed < 0 else "")
    if is_money:
        return f"{start}{unit}{number}"
    if size == 1 or (is_fraction and size < 1):
        unit = _singular(unit)
    gap = " " if unit[:1].isalpha() and not re.match("[가-힣]", unit) else ""
    return f"{start}{number}{gap}{unit}"


def _unit(verdict: Verdict, index: int, capitals: Capitals) -> str:
    units = verdict.prediction.units
    if not units and len(verdict.asked) == 1:
        return korean.asked_unit(verdict.prediction.reading.text)
    unit = units[index].strip() if index < len(units) else ""
    # A tokenizer leaves "km / h" and "° c".
    return capitals.restore(re.sub(r"(?<=[/°^]) | (?=[/^²³])", "", unit))


def _listed(texts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def _has_algebra(system: System) -> bool:
    """A row of bare sums has none, and its letters are ours."""
    return any(not isinstance(each.left, Unknown) or has_unknown(each.right) for each in system.equations)


def answer_text(verdict: Verdict, notation: Notation, capitals: Capitals) -> str | None:
    best, quantities = verdict.best, verdict.prediction.reading.quantities
    if not best or not verdict.answers:
        return None
    if best.system.candidates:
        return ", ".join(map(str, verdict.answers))
    names_each = verdict.prediction.is_written_maths and len(verdict.asked) > 1 and _has_algebra(best.system)

    def one(index: int, value: Value) -> str:
        if isinstance(value, Fraction) and is_time_of_day(Unknown(index), best.system, quantities):
            return clock_text(value, quantities, in_words=True)
        text = amount_text(value, _unit(verdict, index, capitals), notation.in_fractions)
        return f"{notation.names[index]} = {text}" if names_each else text

    roots = (_listed([one(index, root[index]) for index in verdict.asked]) for root in best.roots)
    return " or ".join(dict.fromkeys(roots))
