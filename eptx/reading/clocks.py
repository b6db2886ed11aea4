"""Times of day, each read as its minutes after midnight."""

import re
from collections.abc import Iterator
from fractions import Fraction

from . import english, korean
from .numerals import Quantity, value_of
from .rewriting import Rewritten, after, before, notation

_START = r"(?<![\w.$£€])(?<!\d[:,/])"
_HOUR_WORD = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b"
_HOUR = rf"(?:1[0-2]|0?[1-9]|{_HOUR_WORD})"
_AM_PM = r"[ap](?:\. ?m\b(?:\.(?! (?-i:[A-Z])|\s*$))?|m\b)"  # a full stop that also ends the sentence stays outside
_PART_OF_DAY = r"(?:in the|this|that|the next) (?:morning|afternoon|evening)\b|at night\b|tonight\b"
_O_CLOCK = r"o ?['’]? ?clock\b"
_CLOCK = re.compile(
    rf"{_START}(?:(?P<hour>[01]?\d|2[0-4]|{_HOUR_WORD})(?:(?P<separator>[:.])(?P<minute>[0-5]\d))?(?!\d|[:/]\d)"
    rf"(?P<o_clock> ?{_O_CLOCK})?"
    rf"(?:(?:\.? |\s)?(?P<am_pm>{_AM_PM})| (?P<named>noon|midday|midnight)\b| (?P<part_of_day>{_PART_OF_DAY}))?"
    r"|(?<!after )(?P<word>noon|midday|midnight)\b)",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"\d[:.]\d\d|[ap]\.? ?m\b|clock|\bnoon|midday|midnight|(?:at|until|till) \w+ (?:in the|at night|this|tonight)"
)
_TIME_WORD = re.compile(
    r"\b(?:minutes?|mins?|hours?|hrs?|time|o?clock|watch|when|long|late|later"
    r"|early|earlier|start|begin|began|end|finish"
    r"|arriv|leav|left|depart|noon|[ap]\.?m\b)|[시분]"
)
_NO_CLOCK_WORD = re.compile(
    r"\b(?:ratios?|scale|odds|proportion\w*|simplif\w+|simplest|equivalent|scores?|won|beat|lost|mix\w*|dilut\w+|pace"
    r"|laps?|record|personal best|(?:race|finishing|winning|running) time|time of|verse)\b|비[는가로율례의]|축척|경쟁률"
)
_NO_CLOCK_AFTER = re.compile(r" ?(?:scale|ratio|model|map|min|sec|hours? long|per\b|/|= ?\w+ ?:|: ?\d)")
_NO_CLOCK_BEFORE = re.compile(r"(?:\b(?:in|takes?|took|lasts?|lasted)|\d ?:|: ?\w+ ?=) ?$")
_EVENT_BEFORE = re.compile(r"\b(?:start|beg[ia]n|end|finish|leav|left|arriv|depart|open|clos)\w*(?: \w+){0,2} at $")
_CLOCK_BEFORE = re.compile(r"\b(?:at|until|till|since|before|after|from) $")


def _is_bare_clock(match: re.Match[str]) -> bool:
    """Whether "10:15" is a time, and no ratio, score or duration."""
    if _NO_CLOCK_AFTER.match(after(match)) or _NO_CLOCK_BEFORE.search(before(match)):
        return False
    sentence = re.split(r"[.?!]\s", before(match, 150))[-1]
    if _CLOCK_BEFORE.search(sentence) and not re.search(r"ratio|scale|odds", sentence):
        return True
    if _NO_CLOCK_WORD.search(sentence):
        return False
    return match["minute"].startswith("0") or bool(_TIME_WORD.search(f"{before(match, 300)} {after(match, 300)}"))


def _is_clock(match: re.Match[str], text: Rewritten) -> bool:
    if match["word"] or match["am_pm"] or match["o_clock"]:
        return True
    if match["named"]:
        return value_of(match["hour"]) == 12
    if match["separator"] == ":":
        was_worded = ":" not in text.original[slice(*text.to_original(*match.span()))]
        return was_worded or bool(match["part_of_day"]) or _is_bare_clock(match)
    if match["separator"] and _EVENT_BEFORE.search(before(match, 60)):  # "it starts at 9.30 and lasts an hour"
        asks_time = re.search(r"\b(?:minutes|hours?|what time|how long|when)\b", before(match, 200) + after(match, 200))
        return bool(match["part_of_day"] or (asks_time and re.match(r"[.,?]|$| and\b", after(match))))
    # "sold 7 in the morning" is a count.
    return bool(match["part_of_day"] and re.search(r"\b(?:at|until|till) $", before(match)))


def _hour_of_day(hour: int, is_morning: bool, is_night: bool) -> int:
    """For an hour whose part of the day is stated."""
    if hour > 12:
        return hour
    is_small_hours = is_night and (hour == 12 or hour < 5)
    return hour % 12 + (0 if is_morning or is_small_hours else 12)


def _minutes(match: re.Match[str]) -> int:
    hour = int(value_of(match["hour"] or "12"))
    period = (match["am_pm"] or match["named"] or match["word"] or match["part_of_day"] or "").lower()
    if period:
        is_morning = "morning" in period or (bool(match["am_pm"]) and period[0] == "a")
        hour = _hour_of_day(hour, is_morning, is_night="night" in period)
    return 60 * hour + int(match["minute"] or 0)


def _korean_minutes(match: re.Match[str]) -> int:
    if match["named"]:
        return 12 * 60 if match["named"] == "정오" else 0
    hour = int(match["hour"]) if match["hour"].isdecimal() else korean.native_value(match["hour"])
    if period := match["period"]:
        is_morning = period in ("오전", "아침", "새벽") or (period == "낮" and 7 < hour < 12)
        hour = _hour_of_day(hour, is_morning, is_night=period == "밤")
    return 60 * hour + int(match["minute"] or 0)


def read_clocks(text: Rewritten) -> Iterator[Quantity]:
    """With spans in the rewritten text."""
    if _CUE.search(text.text.lower()):
        for match in _CLOCK.finditer(text.text):
            if _is_clock(match, text):
                yield Quantity(match[0], *match.span(), Fraction(_minutes(match)), clock=True)
    if re.search("시|정오|자정", text.text):
        for match in korean.CLOCK.finditer(text.text):
            yield Quantity(match[0], *match.span(), Fraction(_korean_minutes(match)), clock=True)


def _past_or_to(match: re.Match[str]) -> str | None:
    amount, is_past = match["amount"].lower(), match["side"].lower() in ("past", "after")
    is_named = "half" in amount or "quarter" in amount
    minutes = (30 if "half" in amount else 15) if is_named else int(value_of(amount))
    if not is_named and match["side"].lower() != "past":
        # "5 to 7" is more often a range or a ratio, and "20 minutes after 4" a sum to do.
        is_announced = re.search(r"\b(?:at|is|was|it's|until|till) $", before(match))
        is_spoken = match["minutes"] or (amount.isascii() and not amount[0].isdigit() and minutes % 5 == 0)
        ends_phrase = re.match(rf"[.,?]|$| (?:and|now|{_AM_PM}|in the)", after(match))
        if is_past or not (is_announced and is_spoken and ends_phrase) or _NO_CLOCK_WORD.search(before(match, 80)):
            return None
    if not 0 < minutes < 60 or ("half" in amount and match["side"].lower() != "past"):
        return None
    named = {"noon": " pm", "midday": " pm", "midnight": " am"}.get(match["hour"].lower())
    hour = 12 if named else int(value_of(match["hour"]))
    period = named or match["period"] or ""
    if is_past:
        return f"{hour}:{minutes:02}{period}"
    if hour == 12 and period:
        period = " am" if "p" in period.lower() else " pm"
    return f"{hour - 1 or 12}:{60 - minutes:02}{period}"


def _spoken(match: re.Match[str]) -> str | None:
    """ "seven thirty" is a time after "at" or before "pm"."""
    ends_phrase = re.match(r"[.,?]|$| (?:and|in the)\b", after(match))
    if re.match(rf" ?{_AM_PM}", after(match)) or (ends_phrase and re.search(r"\b(?:at|until|till) $", before(match))):
        minutes = value_of(match["minute"])
        return f"{value_of(match['hour'])}:{int(minutes):02}" if 10 <= minutes < 60 else None
    return None


def _range_start(match: re.Match[str]) -> str | None:
    """In "from 9 to 11 am" the first time shares the second's half of the day, unless that would make it later."""
    if match["joint"].strip().lower() == "and" and not before(match).endswith("between "):
        return None
    if match["joint"].strip().lower() != "and" and ":" not in match["shown"]:
        is_dash = not match["joint"].strip().isalpha()
        if not is_dash and not before(match).endswith("from "):
            return None
    first, second = ([int(value_of(part)) for part in match[name].split(":")] for name in ("shown", "second"))
    first[0], second[0] = first[0] % 12, second[0] % 12
    is_morning = (match["period"].lower() == "a") == (first <= second)
    return f"{match['shown']} {'am' if is_morning else 'pm'}"


CLOCK_NOTATIONS = (
    notation(
        r"past|quarter (?:to|till|after|before)|(?:minutes|five|ten|twenty) to ",
        rf"{_START}(?P<amount>half|(?:a )?quarter|\d\d?|{english.BELOW_100})(?P<minutes> minutes?)?[ -]"
        rf"(?P<side>past|after|to|till|before)[ -](?P<hour>{_HOUR}|noon|midday|midnight)(?![\d-]|[:.,/]\d)"
        rf"(?: ?{_O_CLOCK})?(?P<period> ?{_AM_PM})?(?!\w| (?:people|friends|children|of)\b)",
        _past_or_to,
    ),
    notation(
        r"(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve)[ -](?:ten|fifteen|twenty|thirty|forty|fifty)",
        rf"\b(?P<hour>{_HOUR_WORD})[ -](?P<minute>{english.BELOW_100})",
        _spoken,
    ),
    notation(
        r"[\d ][ap]\.? ?m\b",
        rf"{_START}(?P<shown>{_HOUR}(?::[0-5]\d)?)(?=(?P<joint> ?[-–] ?| (?:to|until|till|and) )"
        rf"(?P<second>{_HOUR}(?::[0-5]\d)?) ?(?P<period>[ap])\.? ?m\b)",
        _range_start,
    ),
)
