"""The simple layer: numbers in plain digits and words, each read on its own."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from . import english, korean

MAX_DIGITS = 100


@dataclass(frozen=True)
class Quantity:
    text: str
    start: int
    end: int
    value: Fraction
    ordinal: bool = False
    clock: bool = False  # a time of day, in minutes after midnight
    parts: tuple["Quantity", ...] = ()  # the plain numbers that it is written with, by which a label may name it


_RUN = rf"\d{{1,{MAX_DIGITS}}}"
DECIMAL = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,30}}(?!\d)|{_RUN})(?:\.{_RUN})?(?!\d)"
    rf"|(?<![\w.?!)])\.{_RUN}(?!\d)"
)
# Neither part of a date (12/25/2026) nor a zero denominator makes a fraction.
_SLASHED = rf"(?<![/⁄]){_RUN}[/⁄](?!0+(?!\d)){_RUN}(?!\d|[/⁄.]\d|,\d{{3}})"
VULGAR = "[¼-¾⅐-⅞]"
LIST_MARK = re.compile(
    r"\s*(?:(?:q|question|problem|exercise|ex|no|task|문제)\.?\s?#?\d{1,3}[a-z]?(?:[.):](?!\d)|\s[-–—]\s)"
    r"|(?:q|#|question\s|problem\s)\d{1,3}[a-z]?\s|[(\[]?\d{1,3}[a-z]?[)\]](?!\s*[-+*/×÷=])|\d{1,3}[a-z]?\.\s(?=\S))",
    re.IGNORECASE,
)
# The 2 of "cm2" is no number, but that of "1m2cm" is.
UNIT_POWER = r"(?<![a-z])(?:[cdkm]?m|ft|in|yd|mi|(?<=/)s)\^?[23](?![\d.,/]\d|\d|[cm]?m\b|[cm]?m[가-힣]|in\b)"
_BLANKS = "□■☐○●◯△▲◇◆☆★㉠-㉭"  # a minus that touches one subtracts
_NUMBER = re.compile(
    rf"""(?P<power>{UNIT_POWER})
    |(?P<sign>(?:(?<![\w)%.\-−–{_BLANKS}])(?<![\d)%□]\s)[-−–][$£€]?|\bnegative\s))?
     (?:(?<!\d)(?:
          (?P<denominator>(?!0+분){_RUN})분의\s?(?P<numerator>{_RUN})
         |(?P<scaled>{korean.SCALED})
         |(?:(?P<whole>{_RUN})(?:[^\S\n](?:and\s)?|-|\s?[와과]\s?))?(?P<slashed>{_SLASHED})
         |(?:(?P<vulgar_whole>{_RUN})\s?)?(?P<vulgar>{VULGAR})
         |(?P<decimal>{DECIMAL}))
       |\b(?P<fraction>{english.FRACTION})
       |\b(?P<cardinal>{english.CARDINAL})(?P<decimals>{english.DECIMALS})?)
     (?:\sand\s(?P<and_fraction>{english.FRACTION_AFTER_AND}))?
     (?:\s?(?P<scale>{english.SCALE}))?
    |\b(?P<word>{english.LONE_WORD})
    |\b(?P<bare_part>{english.BARE_PART})
    |(?P<native>{korean.NATIVE})
    |(?P<half>{korean.HALF})""",
    re.IGNORECASE | re.VERBOSE,
)
_ENGLISH_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")


def _slashed_value(text: str) -> Fraction:
    numerator, denominator = re.split("[/⁄]", text)
    return Fraction(int(numerator), int(denominator) or 1)


def _main_value(match: re.Match[str]) -> Fraction:
    if match["decimal"]:
        return Fraction(match["decimal"].replace(",", ""))
    if match["slashed"]:
        return int(match["whole"] or 0) + _slashed_value(match["slashed"])
    if match["vulgar"]:
        return int(match["vulgar_whole"] or 0) + _slashed_value(unicodedata.normalize("NFKC", match["vulgar"]))
    if match["cardinal"]:
        decimals = english.decimals_value(match["decimals"]) if match["decimals"] else Fraction(0)
        return english.cardinal_value(match["cardinal"]) + decimals
    if fraction := match["fraction"] or match["bare_part"]:
        return english.fraction_value(fraction)
    if match["word"]:
        return english.LONE_WORDS[match["word"].lower()]
    if match["scaled"]:
        return korean.scaled_value(match["scaled"])
    if match["native"]:
        return Fraction(korean.native_value(match["native"]))
    if match["half"]:
        return Fraction(1, 2)
    return _slashed_value(f"{match['numerator']}/{match['denominator']}")


def _quantity(text: str, match: re.Match[str]) -> Quantity:
    value = _main_value(match)
    if match["and_fraction"]:
        value += english.fraction_value(match["and_fraction"])
    if match["scale"]:
        value *= english.SCALES[match["scale"].lower()]
    ordinal = korean.ORDINAL_ENDING.match(text, match.end()) or _ENGLISH_ORDINAL_ENDING.match(text, match.end())
    is_ordinal = bool(ordinal) and not match["slashed"]  # "2/3rd" is a fraction
    return Quantity(match[0], match.start(), match.end(), -value if match["sign"] else value, is_ordinal)


def _is_price_and_share(match: re.Match[str]) -> bool:
    """As in "he spent $20 and 1/3 of the rest"."""
    text = match.string
    return (
        text.endswith(("$", "£", "€"), 0, match.start()) and " and " in match[0] and text.startswith(" of", match.end())
    )


def read_numerals(text: str) -> list[Quantity]:
    """Every number of `text`, in order. Signs such as `$` and `%` and units lie outside the spans."""
    text = english.without_false_ascii(text)
    list_mark = LIST_MARK.match(text)
    position = list_mark.end() if list_mark else 0
    quantities = []
    while match := _NUMBER.search(text, position):
        if match["whole"] and (_slashed_value(match["slashed"]) >= 1 or _is_price_and_share(match)):
            # Only a proper fraction joins the whole number before it.
            match = _NUMBER.match(text, match.start(), match.end("whole")) or match
        elif match["and_fraction"] and _main_value(match).denominator != 1:
            # "one-half and one-third" is a list.
            match = _NUMBER.match(text, match.start(), match.start("and_fraction") - len(" and ")) or match
        position = match.end()
        if not match["power"]:
            quantities.append(_quantity(text, match))
    return quantities


def value_of(numeral: str) -> Fraction:
    """The value of a text that is one plain number. "a" and "an" count as 1."""
    match = _NUMBER.match(numeral)
    return _quantity(numeral, match).value if match else Fraction(1)
