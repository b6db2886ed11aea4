"""Units of measure in English and Korean, as far as comparing two answers needs them."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: Fraction  # in metres, grams, seconds, whole dollars and so on


_INCH, _POUND, _LITRE, _DAY = Fraction("0.0254"), Fraction("453.59237"), Fraction(1, 1000), 86400
_GALLON = 231 * _INCH**3
_SIZES: dict[str, dict[str, int | Fraction]] = {
    "length": {
        "mm|millimet(?:er|re)s?|밀리미터": Fraction(1, 1000),
        "cms?|centimet(?:er|re)s?|센티미터|센티": Fraction(1, 100),
        "m|met(?:er|re)s?|미터": 1, "kms?|kilomet(?:er|re)s?|킬로미터": 1000, r"inch(?:es)?|in(?! [a-z])": _INCH,
        "ft|feet|foot": 12 * _INCH, "yds?|yards?": 36 * _INCH, "mi|miles?": 63360 * _INCH,
    },
    "mass": {
        "mg|milligrams?|밀리그램": Fraction(1, 1000), "g|gram(?:me)?s?|그램": 1, "kgs?|kilo(?:gram)?s?|킬로그램": 1000,
        "t|tonnes?|톤": 10**6, "oz|ounces?": _POUND / 16, "lbs?|pounds?": _POUND,
    },
    "area": {"ha|hectares?": 10**4, "acres?": 43560 * (12 * _INCH) ** 2},
    "volume": {
        "ml|cc|millilit(?:er|re)s?|밀리리터": _LITRE / 1000, "cl": _LITRE / 100, "l|lit(?:er|re)s?|리터": _LITRE,
        "cups?": _GALLON / 16, "pints?": _GALLON / 8, "qts?|quarts?": _GALLON / 4, "gal|gallons?": _GALLON,
    },
    "time": {
        "s|secs?|seconds?|초": 1, "mins?|minutes?|분": 60, "h|hrs?|hours?|시간": 3600, "days?|일": _DAY,
        "weeks?|주일|주": 7 * _DAY, "months?|개월": 365 * _DAY // 12, "yrs?|years?|년": 365 * _DAY,
    },
    "speed": {"mph": 63360 * _INCH / 3600, "kph|kmh|kmph": Fraction(1000, 3600)},
    "money": {"[$£€₹₩]|dollars?|euros?|rupees?|won|원|달러": 1, "¢|c|p|cents?|pence|pennies|paise": Fraction(1, 100)},
    "count": {"dozens?": 12},
    "percent": {"%|per ?cent(?:age)?|퍼센트": 1},
}  # fmt: skip
_UNITS = [(name, Unit(dimension, Fraction(size))) for dimension, row in _SIZES.items() for name, size in row.items()]
_NAMES = [(re.compile(name), unit) for name, unit in _UNITS]
# Korean units run into their particles, so the longer names come first.
_NAME = "주일|시간|개월|센티미터|" + "|".join(name for name, _ in _UNITS)
_UNIT = re.compile(
    rf"(?<![a-z'’])(?P<shape>(?:square|sq\.?|cubic|cu\.?) |세?제곱)?(?P<name>{_NAME})(?:(?<![a-z])|(?![a-z]))"
    rf"(?P<power>\^?[23](?!\d| ?[cm]?m)| squared| cubed)?(?:(?: ?/ ?| (?:per|an|a) )(?P<per>{_NAME})(?![a-z]))?"
)


def _named(name: str) -> Unit:
    return next(unit for pattern, unit in _NAMES if pattern.fullmatch(name))


def raised(length: Unit, power: int) -> Unit:
    return Unit({2: "area", 3: "volume"}[power], length.size**power)


def _unit(match: re.Match[str], pounds_are_money: bool) -> Unit:
    if pounds_are_money and match["name"].startswith("pound"):
        return Unit("money", Fraction(1))
    unit, shape = _named(match["name"]), (match["shape"] or "") + (match["power"] or "")
    if unit.dimension != "length":
        return unit
    if shape:
        return raised(unit, 3 if re.search("cu|3|세", shape) else 2)
    if match["per"] and _named(match["per"]).dimension == "time":
        return Unit("speed", unit.size / _named(match["per"]).size)
    return unit


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def leading_unit(text: str, pounds_are_money: bool = False) -> Unit | None:
    """The unit that `text` begins with. That of a rate such as "dollars per hour" is its first."""
    match = _UNIT.match(_normal(text).lstrip(" -"))
    return _unit(match, pounds_are_money) if match else None


def units_in(text: str) -> Iterator[Unit]:
    """Every unit that a problem mentions. A short or a Korean name counts only after a number."""
    text = _normal(text)
    for match in _UNIT.finditer(text):
        is_word = (
            len(match["name"]) > 3 or match["name"] in "$£€₹₩%" or match["name"] in ("km", "cm", "kg", "mph", "day")
        )
        if is_word or re.search(r"(?:\d|몇)[ -]?$", text[max(0, match.start() - 2) : match.start()]):
            yield _unit(match, "£" in text)
            if match["name"] in ("mph", "kph", "kmh", "kmph"):
                yield from (_named("mi" if match["name"] == "mph" else "km"), _named("h"))
            if match["per"]:
                yield from (_named(match["name"]), _named(match["per"]))
