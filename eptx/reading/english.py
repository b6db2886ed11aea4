"""English number words, as patterns and values."""

import re
from fractions import Fraction

_UNITS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SMALL = {word: value for value, word in enumerate(["zero", *_UNITS, *_TEENS])} | {
    word: 10 * tens for tens, word in enumerate(_TENS, start=2)
}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_PARTS = {
    "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10,
    "eleventh": 11, "twelfth": 12, "sixteenth": 16, "twentieth": 20, "hundredth": 100, "thousandth": 1000,
}  # fmt: skip
_RARE_PARTS = {f"{word}th": _SMALL[word] for word in _TEENS[3:]} | {
    f"{word.removesuffix('y')}ieth": _SMALL[word] for word in _TENS
}
_DENOMINATORS = _PARTS | _RARE_PARTS | {"half": 2, "halve": 2, "quarter": 4, "millionth": 10**6}
_LAST_PARTS = {"first": 1, "second": 2} | {word: value for word, value in _PARTS.items() if value < 10}
LONE_WORDS = {
    "twice": Fraction(2), "double": Fraction(2), "doubled": Fraction(2), "doubles": Fraction(2),
    "thrice": Fraction(3), "triple": Fraction(3), "tripled": Fraction(3), "triples": Fraction(3),
    "quadruple": Fraction(4), "quadrupled": Fraction(4), "half": Fraction(1, 2), "halved": Fraction(1, 2),
    "dozen": Fraction(12), "dozens": Fraction(12), "doubling": Fraction(2), "tripling": Fraction(3),
    "treble": Fraction(3), "trebled": Fraction(3), "trebles": Fraction(3), "halving": Fraction(1, 2),
    "quadruples": Fraction(4), "quadrupling": Fraction(4), "quintuple": Fraction(5), "quintupled": Fraction(5),
    "quintuples": Fraction(5), "sextuple": Fraction(6), "sextupled": Fraction(6), "hundredfold": Fraction(100),
    "thousandfold": Fraction(1000),
} | {f"{word}fold": Fraction(value) for word, value in _SMALL.items() if value > 1}  # fmt: skip

_UNIT = rf"(?:{'|'.join(_UNITS)})\b"
_PART = f"(?:{'|'.join(_PARTS)})"
_LARGE = r"(?:thousand|million|billion|trillion)\b"
# "twenty five-dollar bills" is two numbers, and "twenty-first" is none.
BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS)})\b(?:-{_UNIT}|\s{_UNIT}(?!-\w))?(?!-(?:first|second|{_PART})\b)"
    rf"|(?:{'|'.join(_TEENS)})\b|{_UNIT})"
)
_NO_FRACTION = rf"(?![\s-](?:{_PART}s?|half|halves|quarters?)\b)"
# "two hundred and three hundred" is two numbers.
_HUNDREDS = rf"(?:(?:{BELOW_100}|a)[\s-])?hundred\b(?:(?:\sand)?[\s-](?>{BELOW_100})(?!\shundred){_NO_FRACTION})?"
GROUP = rf"(?:{_HUNDREDS}|{BELOW_100})"
_THOUSANDS = (
    rf"(?:(?:{GROUP}|a)[\s-])?{_LARGE}(?:,?\s{GROUP}\s{_LARGE}){{0,3}}"
    rf"(?:(?:\sand|,(?=\s{_HUNDREDS}))?\s(?>{GROUP})(?!\s{_LARGE}|-\w){_NO_FRACTION})?"
)
CARDINAL = rf"(?:{_THOUSANDS}|{GROUP}|zero\b)"
DECIMALS = rf"\spoint(?:\s(?:{_UNIT}|zero\b))+"
SCALE = rf"(?:hundred\b|{_LARGE})"
LONE_WORD = rf"(?:{'|'.join(LONE_WORDS)})\b"

# Without a hyphen or a cue, "three quarters" are coins and "a third number" is a place in a list.
CUE = r"(?=\s(?:of|as|the|its|his|her|their|more|less|an?|mile|hour|cup|pound|inch)\b)"
FRACTION = (
    rf"(?:(?:{_UNIT}|eleven)-(?:{_PART}s?|half|halves|quarters?)|one\s(?:half|{_PART}(?![\s-]grade))"
    rf"|{BELOW_100}[\s-]{_PART}s|(?:a|an|{_UNIT})\s(?:{_PART}|quarters?){CUE}|a\shalf(?![\s-]dollar))\b"
)
FRACTION_AFTER_AND = rf"(?:{FRACTION}|(?:a\s(?:{_PART}|quarter)|three\squarters{CUE})\b)"
# Every word for a part, also those that only `notation` reads: "fifteenth", "twenty-fifth".
ANY_PART = rf"(?:(?:{'|'.join(_TENS)})-(?:{'|'.join(_LAST_PARTS)})|{'|'.join(_DENOMINATORS)})"
# A part with no numerator, where it can be neither a place in a list nor a coin.
BARE_PART = (
    rf"(?:a\s(?:{_PART}|quarter)(?=\s(?:are|were|have|off|full|greater|larger|smaller)\b)"
    rf"|(?<=\bby\s)a\s(?:{_PART}|quarter)(?=[.,;?]|\s(?:and|to|in|each|every)\b)"
    r"|(?:a[\s-])?quarter(?=[\s-](?:mile|hour|cup|pound|inch|acre|gallon|lit(?:er|re)|kilo\w*|teaspoon|century)s?\b)"
    rf"|a-(?:{_PART}|quarter)\b"
    r"|(?:(?<=\banother\s)|(?<=\bate\s)|(?<=\bspent\s)|(?<=\bsold\s)|(?<=\bused\s)|(?<=\bgave\s)|(?<=\baway\s)"
    rf"|(?<=[.?!]\s)|^)(?:{_PART}|quarter)(?=\sof\s(?!all\b)))"
)
# re.IGNORECASE folds these four into ASCII letters, and str.lower() does not.
_FALSE_ASCII = str.maketrans("\u0130\u0131\u017f\u212a", "ðððð")


def without_false_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_FALSE_ASCII)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def cardinal_value(text: str) -> int:
    total = group = 0
    for word in _words(text):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        else:
            group += _SMALL.get(word, 0)
    return total + group


def decimals_value(text: str) -> Fraction:
    return Fraction("0." + "".join(str(_SMALL[word]) for word in _words(text)[1:]))


def denominator_value(text: str) -> int:
    """Of a word that ANY_PART matches, singular or plural."""
    *tens, last = _words(text.lower().removesuffix("s"))
    return _SMALL[tens[0]] + _LAST_PARTS[last] if tens else _DENOMINATORS[last]


def fraction_value(text: str) -> Fraction:
    *numerator, denominator = _words(text)
    return Fraction(cardinal_value(" ".join(numerator)) or 1, denominator_value(denominator))
