"""Units in a working: which letters are none, and which lines convert between them."""

import re

# The letters that the reader takes for units after a number, each with what shows that a problem has that unit.
_UNIT_LETTERS = {
    "m": r"met(?:er|re)|minute|mile|\d ?[ck]?m\b",
    "g": r"gram|gallon|\d ?k?g\b",
    "l": r"lit(?:er|re)|\d ?m?l\b",
    "L": r"lit(?:er|re)|\d ?m?l\b",
    "C": r"celsius|degree|°",
    "F": r"fahrenheit|degree|°",
    "h": r"hour|\d ?hr?s?\b",
    "s": r"second|\d ?s(?:ec)?\b",
    "p": r"£|pence|\dp\b",
    "c": r"[$€¢]|cent|dollar|cup|celsius|\d ?°?c\b",
}
_LONE_LETTER = r"(?:^|[=+(*-]|[a-z,:;] ) *{0} *(?:[-=+*/)]|$)"
_TIMES_A_BRACKET = re.compile(r"(?<=[\d)])x(?=\((?![^()]*x(?![\d(])))")  # 2x(3 + 4), but not 2x(x + 4)
_SPARE_LETTERS = "jkqwvuznJKQWVUZ"
UNIT_FACTORS = (60, 100, 1000, 10**6)
_MEASURES = (
    (r"[$£€]|dollars?|euros?", r"¢|cents?|pence|(?<=\d)[cp]"),
    (r"years?", r"months?", r"weeks?", r"days?", r"h|hrs?|hours?", r"mins?|minutes?", r"s|secs?|seconds?"),
    (r"km|kilomet\w+", r"m|met(?:er|re)s?", r"cm|centimet\w+", r"mm|millimet\w+"),
    (r"miles?", r"yd|yards?", r"ft|f(?:oo|ee)t", r"inch(?:es)?|(?<=\d )in(?! \w)"),
    (r"kg|kilo(?:gram)?s?", r"g|grams?", r"lbs?|pounds?", r"oz|ounces?"),
    (r"l|lit(?:er|re)s?", r"ml|millilit\w+", r"gallons?", r"quarts?", r"pints?", r"cups?"),
)


def mixes_units(line: str) -> bool:
    def has(unit: str) -> bool:
        return bool(re.search(rf"(?<![a-z'’])(?:{unit})(?![a-z])", line, re.IGNORECASE))

    return any(sum(map(has, family)) > 1 for family in _MEASURES)


def _reads_as_algebra(letter: str, line: str) -> bool:
    """For a line with "3m" in it, about a problem that has metres."""
    term, number = rf"[\d.]+{letter}", r"[\d.,]+"
    shapes = (
        rf"{term}=[^a-z]*",  # 5m = 28 + 17
        rf"{number}=(?:{term}[-+])?{term}",  # 2100 = 30m
        rf"[^a-z]*(?:{term}[-+]|[-+]{term})[^a-z]*",  # 3m + 2 = 11
    )
    has_another_unknown = re.search(rf"\d(?![{''.join(_UNIT_LETTERS)}])[a-z]\b(?! ?[\d(])", line)
    return bool(has_another_unknown or re.fullmatch("|".join(shapes), line.replace(" ", "")))


def _is_an_unknown(letter: str, work: str, problem: str) -> bool:
    if re.search(_LONE_LETTER.format(letter), work, re.MULTILINE):
        return True
    lines = [line for line in work.splitlines() if "=" in line and re.search(rf"\d{letter}\b", line)]
    if not re.search(_UNIT_LETTERS[letter], problem, re.IGNORECASE):
        return bool(lines)
    return any(_reads_as_algebra(letter, line) for line in lines)


def with_plain_letters(work: str, problem: str) -> str:
    """The reader takes the m of "3m" for a unit. Where it is an unknown it gets another letter, in the same place."""
    work = _TIMES_A_BRACKET.sub("×", work)
    spare = [each for each in _SPARE_LETTERS if not re.search(rf"(?<![a-zA-Z]){each}(?![a-zA-Z])", work)]
    for letter, other in zip(_UNIT_LETTERS, spare, strict=False):
        if _is_an_unknown(letter, work, problem):
            work = re.sub(rf"(?<![a-zA-Z'’])(?<!\d ){letter}(?![a-zA-Z])", other, work)
    return work
