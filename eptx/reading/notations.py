"""Unusual ways to write a number, each with the plain way that the simple layer reads and the model is shown."""

import re
import unicodedata
from fractions import Fraction

from ..algebra.infix import format_value
from . import english
from .numerals import DECIMAL, MAX_DIGITS, VULGAR, read_numerals, value_of
from .rewriting import after, before, notation

_START = r"(?<![\w.])(?<!\d[,/:])"  # not inside a word or another number
_END = r"(?!\d|[.,/:]\d)"
_DIGITS = rf"(?:{DECIMAL})"
_AMOUNT = rf"(?:{_DIGITS}|{english.GROUP}(?:{english.DECIMALS})?)"
_CURRENCY = r"(?:[$£€₹¥₩]|\b(?:rs\.?|usd|inr|eur|gbp))\s?$"
_MEASURE = (
    r"(?:second|minute|hour|day|week|month|year|decade|mile|yard|foot|feet|inch|inche|(?:kilo|centi|milli)?"
    r"(?:met(?:er|re)|lit(?:er|re)|gram)|kilo|pound|ounce|ton|tonne|cup|pint|quart|gallon|(?:tea|table)?spoon|acre"
    r"|dollar|dozen|lap|serving|page|block|time|turn)s?\b"
)
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_EXPONENT = (
    rf"(?P<exponent>⁻?[{SUPERSCRIPTS}]{{1,3}}(?![{SUPERSCRIPTS}⁄/])"
    r"|(?: ?\^ ?|\*\*)(?:[-−]?\d{1,3}(?![\da-z]|[./]\d)|\([-−]?\d{1,3}\)))(?! ?\^|\*\*)"
)


def _shown(value: Fraction) -> str | None:
    """None for a value that has no short decimal: its notation then stays, and is doubted."""
    if max(value.numerator, value.denominator) >= 10**MAX_DIGITS:
        return None
    return None if "/" in (shown := format_value(value)) else shown


def _digits_only(match: re.Match[str]) -> str:
    return re.sub(r"[^\d]", "", match[0])


_LABEL = re.compile(
    r"\b(?:day|week|month|year|grade|class|room|page|level|round|game|stage|chapter|gate|bus|route|number|no\.|age"
    r"|(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber) $"
)
_SIZE_OF_EACH = re.compile(
    r"-[a-z]| ?(?:m?l|[km]?g|[ck]?m|oz|lb|cc|gram|pound|ounce|page|piece|dollar|met(?:er|re)|lit(?:er|re)|foot|watt)"
    r" (?!(?:is|was|has|as|less|plus|across|this|its|his)\b)[a-z]+s\b"
)


def _space_grouped(match: re.Match[str]) -> str | None:
    first, *groups = match[0].split()
    if " " in match[0] and not any(group.startswith("0") for group in groups):
        # "on day 2 400 came", "3 500 ml bottles" and "120 150 180" hold several numbers.
        is_in_list = re.search(r"\d $", before(match)) or re.match(r" \d", after(match))
        is_label = _LABEL.search(before(match)) and not re.search(
            r"\b(?:the|a|each|every|per|last) \w+ $", before(match)
        )
        if is_in_list or is_label or _SIZE_OF_EACH.match(after(match)) or (len(first) == 3 and len(groups) > 1):
            return None
    return _digits_only(match)


def _indian_grouped(match: re.Match[str]) -> str | None:
    """ "25,50,100" with nothing around it to decide may be a list."""
    counts_something = re.match(r" (?!and\b|or\b)[a-z]", after(match))
    is_number = re.search(_CURRENCY, before(match)) or counts_something or ",0" in match[0] or match[0][1] == ","
    return _digits_only(match) if is_number else None


def _point_grouped(match: re.Match[str]) -> str:
    return match[0].replace(".", "").replace(",", ".")


def exponent_value(text: str) -> int:
    return int(re.sub(r"[^\d-]", "", unicodedata.normalize("NFKC", text).replace("−", "-")))


def _scientific(match: re.Match[str]) -> str | None:
    return _shown(value_of(match["digits"]) * Fraction(10) ** exponent_value(match["exponent"]))


def _power(match: re.Match[str]) -> str | None:
    base = value_of(match["base"])
    exponent = {" squared": 2, " cubed": 3}.get(match["exponent"].lower()) or exponent_value(match["exponent"])
    if base == 0 or abs(exponent) * len(match["base"]) > 4 * MAX_DIGITS:
        return None
    return _shown(base**exponent)


def _root(match: re.Match[str]) -> str | None:
    degree = 3 if re.search("∛|cube", match["sign"].lower()) else 4 if match["sign"] == "∜" else 2
    value = value_of(match["bare"] or match["bracketed"])
    root = Fraction(round(value.numerator ** (1 / degree)), round(value.denominator ** (1 / degree)))
    return _shown(root) if root**degree == value else None


_ABBREVIATIONS = {"k": 10**3, "grand": 10**3, "m": 10**6, "mn": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
_RUPEE_ABBREVIATIONS = {"l": 10**5, "cr": 10**7}
_NO_THOUSANDS_BEFORE = re.compile(
    r"\b(?:an?|run|runs|ran|running|(?:walk|jog|hik|cycl|bik|swim|rac)\w*|swam) $|[-+=(] ?$"
)
_NO_SCALE_AFTER = re.compile(
    r" ?[-+=*/×÷^)]|[ -](?:race|run|fun run|walk|marathon|gold|tv|video|resolution|screen|monitor|solution|acid)"
)


def _abbreviated(match: re.Match[str]) -> str | None:
    scale = match["scale"]
    if re.search(_CURRENCY, before(match)) or re.match(r" (?:dollars|euros|rupees)\b", after(match)):
        is_scale = scale.lower() not in ("m", "b") or not match["space"]
    elif scale.lower() == "grand":
        is_scale = bool(re.match(r"[.,?]|$| (?:on|for|in|an?|per|and|to|each|every|from|last|this|at)\b", after(match)))
    elif scale in ("k", "K", "M") and not match["space"]:
        # "3k = 17", "a 10K race" and "401k" are no thousands, and "5M" may be metres.
        nearby = before(match, 200) + " " + after(match, 200)
        is_other = match["digits"] == "401" or re.search(r"=|kelvin|temperature|\bk\b(?!\w)", nearby)
        is_scale = not (is_other or _NO_THOUSANDS_BEFORE.search(before(match)) or _NO_SCALE_AFTER.match(after(match)))
        if scale == "M":
            is_scale &= bool(re.match(r" (?:people|dollars|euros|[a-z]{3,}s)\b", after(match)))
    else:
        is_scale = scale.lower() in ("bn", "mn") or (scale == "mil" and not after(match).startswith((" of", " thick")))
    return _shown(value_of(match["digits"]) * _ABBREVIATIONS[scale.lower()]) if is_scale else None


def _abbreviated_rupees(match: re.Match[str]) -> str | None:
    """Without the currency, "2.5L" is litres."""
    if not re.search(r"(?:₹|\b(?:rs\.?|inr))\s?$", before(match)):
        return None
    return _shown(value_of(match["digits"]) * _RUPEE_ABBREVIATIONS[match["scale"].lower()])


_SCALES = english.SCALES | {"lakh": 10**5, "lac": 10**5, "crore": 10**7}
_SCALE = rf"(?:{'|'.join(english.SCALES)}|lakhs?|lacs?|crores?)\b"
_SCALED = re.compile(rf"(?P<amount>{_AMOUNT}(?: and a half)?|a)[ -]?(?P<scales>{_SCALE}(?: {_SCALE})?)", re.IGNORECASE)


def _scale_value(words: str) -> int:
    value = 1
    for word in words.lower().split():
        value *= _SCALES[word.removesuffix("s")]
    return value


def _scaled(match: re.Match[str]) -> str | None:
    """ "3 lakh", "2 million 500 thousand": falling scales add up."""
    terms = [(value_of(term["amount"]), _scale_value(term["scales"])) for term in _SCALED.finditer(match[0])]
    scales = [scale for _, scale in terms]
    is_plain = len(read_numerals(match[0])) == 1 and not re.search("lakh|lac|crore", match[0].lower())
    if is_plain or scales != sorted(set(scales), reverse=True):
        return None
    return _shown(sum((amount * scale for amount, scale in terms), Fraction(0)))


def _part_of_scale(match: re.Match[str]) -> str | None:
    if len(read_numerals(match[0])) == 1 and value_of(match[0]) > 1:
        return None  # "a half million" is plain already
    part = Fraction(value_of(match["count"] or "a"), english.denominator_value(match["part"]))
    return _shown(part * _scale_value(match["scale"]))


def _spaced_fraction(match: re.Match[str]) -> str | None:
    """ "27 / 3" is a division, and so is "$2 / 3 pens"."""
    top, bottom = int(match["top"]), int(match["bottom"])
    is_measure = top % bottom and re.match(rf" (?:of\b|{_MEASURE})", after(match))
    if re.search(rf"{_CURRENCY}|[/÷^] ?$", before(match)) or not (top < bottom or is_measure):
        return None
    return f"{top}/{bottom}"


def _worded_fraction(match: re.Match[str]) -> str | None:
    count, part = value_of(match["count"]), match["part"].lower()
    is_plural = part.endswith("s")
    has_cue = re.match(r" (?:of|as)\b", after(match))
    if part.startswith(("quarter", "hal")):
        # Coins and halves of things are counted, unless something says that they are parts.
        is_count = not (has_cue or re.match(rf" (?:an? |{_MEASURE})", after(match))) or part == "half"
        if re.fullmatch("one|three", match["count"].lower()) and re.match(_PART_VERB, after(match)):
            is_count = False
        if part == "half" and has_cue and match["count"] == "1":
            is_count = False
        if is_count or count >= english.denominator_value(part):
            return None
    if (count != 1) != is_plural and not (has_cue and match["count"].isdigit() and count < 10):
        return None
    is_place = match["count"].lower() != "one" or "second" in part or "grade" in after(match, 7)
    if not is_plural and not has_cue and is_place and not part.startswith("quarter"):
        return None
    value = count / english.denominator_value(part)
    context = before(match, 12) + match[0] + after(match, 12)
    if any(match[0].lower() in each.text.lower() and each.value >= value for each in read_numerals(context)):
        return None  # the simple layer reads it
    return f"{count}/{english.denominator_value(part)}"


_PART_VERB = r" (?:full|empty|wore|went|will|like|chose|play|walk|prefer)"
_MONEY_SIGNS = {"dollar": "$", "buck": "$", "pound": "£", "euro": "€", "rupee": "₹"}


def _money(match: re.Match[str]) -> str | None:
    whole, cents = value_of(match["whole"]), value_of(match["cents"])
    has_sign = re.search(_CURRENCY, before(match))
    # "$42 and 18 cents a mile" is a fee and a rate.
    is_one_price = has_sign and match["joint"] == " and " and not re.match(r" (?:an?|per|for e\w+)\b", after(match))
    if whole.denominator != 1 or not (match["unit"] or is_one_price):
        return None
    sign = "" if has_sign else _MONEY_SIGNS[match["unit"].lower()]
    return f"{sign}{whole}.{int(cents):02}"


def _and_a_part(match: re.Match[str]) -> str | None:
    """ "an hour and a half", but not "a washer and a quarter for soap" or "2 pies and a half gallon"."""
    unit, following = match["unit"], after(match)
    if re.fullmatch(_MEASURE, unit.lower()):
        is_one_amount = not re.match(rf"-| (?:of )?(?:an? )?{_MEASURE}", following) or following.startswith(" a ")
        if unit.lower().startswith("dollar") and "quarter" in match["part"].lower():
            is_one_amount = not following.startswith(" for")
    else:
        is_one_amount = match["part"].lower() == "a half" and bool(
            re.match(r"[.,;?]|$| (?:each|every|per)\b", following)
        )
    whole = value_of(match["whole"])
    if not is_one_amount or whole.denominator != 1 or re.fullmatch(english.CARDINAL, unit.lower()):
        return None
    part = value_of(match["part"]) if match["part"][0].isdigit() else english.fraction_value(match["part"])
    if whole == 1 and not unit.endswith("s"):
        unit = {"foot": "feet", "inch": "inches", "dozen": "dozen"}.get(unit.lower(), f"{unit}s")
    return f"{_shown(whole + part) or f'{whole} {part}'} {unit}"


_BEFORE_A_SIGN = re.compile(
    r"(?:^|[.?!:=(] ?|\b(?:is|was|are|were|be|been|to|of|at|from|by|and|than|equals?|plus|minus|times|add|subtract"
    r"|multiply|divide|reach(?:e[sd])?|hits?|show(?:s|ed)?|reads?|scor(?:es|ed)|gets?|got|between|about|around) )$"
)


def _minus(match: re.Match[str]) -> str | None:
    leading = before(match)
    is_temperature = re.match(r" ?(?:°|º|degree|celsius|fahrenheit)", after(match))
    follows_amount = re.search(r"(?:\d|°[cf]?|degrees?|celsius|fahrenheit|temperature|angle|\bor) $", leading)
    is_in_list = re.search(r"minus [\w.]+(?: degrees)?, $", leading)
    if _BEFORE_A_SIGN.search(leading) or is_in_list or (is_temperature and not follows_amount):
        number = format_value(value_of(match["words"])) if match["words"] else match["digits"]
        return f"-{number}" if number else "negative "
    return None


def _below_zero(match: re.Match[str]) -> str | None:
    """An answer in "degrees below zero" has no sign, so then neither have the facts."""
    if re.search(r"\bhow (?:many|far|much)\b[^.?]*\bbelow (?:zero|0)", after(match, 400)):
        return None
    return f"-{format_value(value_of(match['amount']))}{match['unit'] or ''}"


def _bakers_dozen(match: re.Match[str]) -> str | None:
    """A text that says what one is has its own number for it."""
    is_defined = re.search(r"\b(?:12|13|twelve|thirteen)\b", before(match) + after(match))
    return None if is_defined else "13"


_FEET = r"['’′]"
_INCHES = r"(?:[\"”″]|''|’’)"
_INCH_COUNT = rf"\d{{1,2}}(?:\.\d{{1,3}}| \d/\d{{1,2}}| ?{VULGAR})?"
_DIMENSION = r"(?= (?:long|wide|tall|high|deep|thick|by|x|×|of|in (?:length|width|height|diameter))(?!\w))"


def _argument_comma(match: re.Match[str]) -> str | None:
    """`gcd(84,144)` has two numbers, unless the call's other commas show that this one groups digits."""
    opened = re.search(r"\b(?:gc[df]|hcf|lcm|min|max) ?\([\d,]*$", before(match))
    return ", " if opened and re.match(r"[\d,]*\)", after(match)) else None


# Order matters: each reads what the earlier ones made.
NOTATIONS = (
    notation(r"\(\d[\d,]{4,40}\)", r"(?<=\d),(?=[1-9]\d\d)", _argument_comma),
    notation(
        r"\d\s\d\d\d",
        rf"{_START}[1-9]\d{{0,2}}(?:[ \xa0\u2009\u202f\u2007]\d{{3}}){{1,30}}(?!\d|[/:]\d|,\d{{3}})",
        _space_grouped,
    ),
    notation(r"\d['’_]\d\d\d", rf"{_START}[1-9]\d{{0,2}}(?:['’_]\d{{3}}){{1,30}}(?!\d)", _digits_only),
    notation(r",\d\d,", r"(?<![\d,])(?<!\d\.)[1-9]\d?(?:,\d\d){1,30},\d{3}(?!\d|,\d)", _indian_grouped),
    notation(
        r"\.\d\d\d[.,]\d",
        rf"{_START}[1-9]\d{{0,2}}\.\d{{3}}(?:(?:\.\d{{3}}){{1,30}}(?:,\d\d?)?|,\d\d?){_END}",
        _point_grouped,
    ),
    notation(r"\de[-+−]?\d", rf"{_START}(?P<digits>{_DIGITS})e(?P<exponent>[-+−]?\d{{1,3}})(?!\w|\.\d)", _scientific),
    notation(
        rf"10 ?[\^*⁻{SUPERSCRIPTS}]",
        rf"{_START}(?<![/÷^])(?<![/÷^] )(?P<digits>{_DIGITS}) ?[x×*·⋅] ?10{_EXPONENT}",
        _scientific,
    ),
    notation(
        rf"[\^*⁻{SUPERSCRIPTS}]", rf"(?<![\w.^√])(?<!\d,)(?<!\^[ -])(?<!\*\*)(?P<base>{_DIGITS}){_EXPONENT}", _power
    ),
    notation(
        "squared|cubed|the power",
        rf"{_START}(?<![-−^])(?<!minus )(?<!negative )(?<!power of )(?P<base>{_DIGITS})"
        rf"(?P<exponent> squared| cubed| (?:raised )?to the power (?:of )?\d{{1,3}}{_END})"
        rf"(?! (?:{_MEASURE}|[ck]?m\b|units|to the|squared|cubed))",
        _power,
    ),
    notation(
        "root of",
        rf"\b(?P<sign>(?:the )?(?:square|cube) root of) (?:(?P<bare>{_DIGITS})|\((?P<bracketed>{_DIGITS})\))"
        r"(?![\w/%]| (?:more|less|times|\d|hundred|thousand|million|and a))",
        _root,
    ),
    notation(
        "[√∛∜]|sqrt",
        r"(?<![\w)])(?<!\d )(?P<sign>[√∛∜]|sqrt) ?"
        rf"(?:(?P<bare>{_DIGITS})(?![a-z]|/\d)|\((?P<bracketed>{_DIGITS})\)(?!\d))",
        _root,
    ),
    notation(
        r"\d ?(?:[kmb]|grand|mil|[mb]n)\b",
        rf"{_START}(?P<digits>{_DIGITS})(?P<space> ?)(?P<scale>{'|'.join(_ABBREVIATIONS)})\b(?![/²³])",
        _abbreviated,
    ),
    notation(r"\d ?(?:l|cr)\b", rf"(?<![\d,])(?P<digits>{_DIGITS}) ?(?P<scale>l|cr)\b", _abbreviated_rupees),
    notation("baker", r"\b(?:a|one) baker['’]?s dozen\b(?: of\b)?", _bakers_dozen),
    notation(
        "(?:half|quarter|fifth|tenth).{0,9}(?:illion|thousand|lakh|crore)",
        r"\b(?<!and )(?<!and a )(?:(?P<count>a|one|three|[13])[ -])?"
        r"(?P<part>half|quarters?|fifth|tenth)[ -](?:(?:of )?a[ -])?"
        rf"(?P<scale>(?!hundred){_SCALE})",
        _part_of_scale,
    ),
    notation(
        r"lakh|lacs?\b|crore|\d (?:hundred|thousand|.{1,2}illion) (?:\d|thousand|million)",
        rf"{_START}(?:(?:{_AMOUNT}(?: and a half)?|a)[ -]?{_SCALE}(?: {_SCALE})? ?){{1,4}}(?<! )",
        _scaled,
    ),
    notation(
        "[₀-₉]",
        rf"[{SUPERSCRIPTS}]{{1,9}}[/⁄][₀-₉]{{1,9}}",
        lambda match: " " * before(match, 1).isdigit() + unicodedata.normalize("NFKC", match[0]).replace("⁄", "/"),
    ),
    notation(
        r"\s[/⁄]|[/⁄]\s",
        rf"{_START}(?P<top>\d{{1,9}})(?:\s{{1,3}}[/⁄]\s{{0,3}}|[/⁄]\s{{1,3}})"
        rf"(?P<bottom>[1-9]\d{{0,8}}){_END}(?! ?[/^])",
        _spaced_fraction,
    ),
    notation(
        r"(?:\d|\bone|three)[ -](?:quarter|hal)|\d[ -](?:third|[a-z-]+th)"
        r"|teenth|tieth|ty-[a-z]+(?:ths?|ds|sts)\b|lionth",
        rf"{_START}(?P<count>\d{{1,3}}|{english.BELOW_100}|an?)[ -](?P<part>{english.ANY_PART}s?)\b(?!-)",
        _worded_fraction,
    ),
    notation(
        rf"\d(?:\s\s| & | and {VULGAR}|-{VULGAR})",
        rf"(?<=\d)(?:[^\S\n]{{2,9}}| & |(?: and |-)(?={VULGAR}))"
        rf"(?=(?P<top>\d{{1,3}})[/⁄](?P<bottom>\d{{1,3}}){_END}|{VULGAR})",
        lambda match: " " if not match["top"] or int(match["top"]) < int(match["bottom"]) else None,
    ),
    notation("-and-", r"(?<=\w)(?<!time)-and-(?=(?:a|one|two|three)-(?:half|third|quarter))", " and "),
    notation("and a-", r"(?<= and )a-(?=half|third|quarter)", "a "),
    notation(
        r"\d over \d",
        rf"{_START}(?P<top>\d{{1,3}}) over (?P<bottom>[1-9]\d{{0,2}})(?= of\b)",
        _spaced_fraction,
    ),
    notation(
        r"(?:dollar|pound|euro)s? (?:twen|thir|for|fif|six|seven|eigh|nine)ty",
        rf"\b(?P<whole>{english.BELOW_100}|a) (?P<unit>dollar|pound|euro)s?(?P<joint> )"
        rf"(?P<cents>{english.BELOW_100})(?=[.,?]|$| (?:each|for|per)\b)",
        _money,
    ),
    notation(
        r"cents?\b|¢|pence|\dp\b|pais[ae]",
        rf"{_START}(?P<whole>{_AMOUNT}|a)(?: (?P<unit>{'|'.join(_MONEY_SIGNS)})s?)?(?P<joint>,? and |,? )"
        rf"(?P<cents>\d\d?|{english.BELOW_100}) ?(?:cents?\b|¢|pence\b|p\b|pais[ae]\b)(?! (?:coin|stamp|piece))",
        _money,
    ),
    notation(
        r"and (?:a|one|three)[ -](?:half|quarter|third)",
        rf"{_START}(?P<whole>\d{{1,9}}|{english.BELOW_100}|an?) (?P<unit>[a-z]{{2,20}}) and "
        r"(?P<part>(?:a|one)[ -](?:half|quarter|third)|three[ -]quarters)\b",
        _and_a_part,
    ),
    notation(
        "minus",
        rf"\bminus (?:(?P<digits>[$£€]?{_DIGITS})|(?={english.FRACTION}|{VULGAR})"
        rf"|(?P<words>(?>{english.CARDINAL})(?:{english.DECIMALS})?))",
        _minus,
    ),
    notation(
        "below (?:zero|0)",
        rf"{_START}(?<![-−])(?P<amount>{_AMOUNT})(?P<unit> degrees?(?: celsius| fahrenheit| [cf])?| ?[°º] ?[cf]?)?"
        rf" below (?:zero\b|0{_END}(?! ?[°º]| degree))",
        _below_zero,
    ),
    notation(
        rf"\d{_FEET}",
        rf"(?<![°\d])(?<!° )\d{{1,3}}(?P<shown>{_FEET}[ -]?)(?={_INCH_COUNT}{_INCHES}|(?<![ -])(?:\d|1[01])\b{_END})",
        " feet ",
    ),
    notation(
        r"\d feet \d",
        rf"(?<=\d feet ){_INCH_COUNT}(?P<shown>{_INCHES})",
        " inches",
    ),
    notation(rf"\d{_INCHES}", rf"(?<=\d)(?:{_INCHES}{_DIMENSION}|″)", " inches"),
    notation(rf"\d{_FEET}", rf"(?<=\d){_FEET}{_DIMENSION}", " feet"),
)
