"""Times of day, which the equations hold as minutes after midnight."""

import re
from collections.abc import Sequence
from fractions import Fraction

from ..algebra.infix import HALF_DAY
from ..algebra.operators import EQUALS
from ..algebra.solver import solve
from ..algebra.system import Expression, Node, System, Unknown
from ..reading.quantities import Quantity

_HALF = re.compile(
    r"\d\s?[ap]\.?\s?m\b|noon|midday|night|morning|evening|오전|오후|아침|저녁|새벽|낮|밤|정오|자정", re.IGNORECASE
)


def is_time_of_day(expression: Expression, system: System, quantities: Sequence[Quantity]) -> bool:
    """It is one if it moves by an hour when all of the text's times do, as a duration would not."""
    if system.query or not any(quantities[index].clock for index in system.used_numbers()):
        return False
    probe = Unknown(system.unknown_count)
    probed = System((*system.equations, Node(EQUALS, probe, expression)), system.unknown_count + 1)
    values = []
    for shift in (0, 60):
        roots = solve(probed, [each.value + (shift if each.clock else 0) for each in quantities]).roots
        if len(roots) != 1 or not isinstance(value := roots[0][-1], Fraction):
            return False
        values.append(value)
    return values[1] - values[0] == 60


def clock_text(minutes: Fraction, quantities: Sequence[Quantity], in_words: bool = False) -> str:
    """On the clock that the text uses. `in_words` adds "am" or "pm" where the text says which, or speaks Korean."""
    clocks = [each for each in quantities if each.clock]
    has_halves = any(_HALF.search(each.text) for each in clocks)
    has_24_hours = not has_halves and any(each.value >= HALF_DAY + 60 or each.text[0] == "0" for each in clocks)
    hour, seconds = divmod(round(60 * minutes) % (2 * HALF_DAY * 60), 3600)
    shown = hour if has_24_hours else hour % 12 or 12
    minute, second = divmod(seconds, 60)
    if in_words and any(re.search("[가-힣]", each.text) for each in clocks):
        half = ("오전 " if hour < 12 else "오후 ") if has_halves else ""
        return f"{half}{shown}시" + (f" {minute}분" if minute else "") + (f" {second}초" if second else "")
    text = f"{shown}:{minute:02}" + (f":{second:02}" if second else "")
    if in_words and has_halves:
        text += " am" if hour < 12 else " pm"
    return text
