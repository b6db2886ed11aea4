"""Compares a result with the answer that the user's file gives."""

import re
from decimal import Decimal
from typing import Any

from ..answering.results import Result
from ..reading.quantities import read_quantities

_EXPONENT = re.compile(r"-?\d+(?:\.\d+)?[eE][-+]?\d{1,2}")
_DECIMAL_COMMA = re.compile(r"(\D*\d+),(\d{1,2}|\d{4,})(\D*)")


def _noun(text: str) -> str:
    return re.sub(r"^(?:the|an?) |\.$", "", " ".join(text.casefold().split()))


def agrees(result: Result, expected: Any) -> bool | None:
    """None if the file gives no answer. Units are ignored, and a decimal may be rounded."""
    if isinstance(expected, float | str) and _EXPONENT.fullmatch(str(expected).strip()):
        expected = f"{Decimal(str(expected)):f}"
    stated = (
        "; ".join(map(str, expected))
        if isinstance(expected, list)
        else str("" if expected is None else expected).strip()
    )
    if stated in ("", "nan"):
        return None
    answers = result["answers"]
    if not answers or isinstance(answers[0], str):
        return [_noun(stated)] == list(map(_noun, answers))
    if match := _DECIMAL_COMMA.fullmatch(stated):
        stated = f"{match[1]}.{match[2]}{match[3]}" if len(answers) == 1 else stated
    wanted = sorted(
        read_quantities(f"= {stated}"), key=lambda each: each.value
    )  # the sign stops "4)" being a list mark
    if len(wanted) != len(answers):
        return False
    for quantity, value in zip(wanted, sorted(answers), strict=True):
        places = len(quantity.text.partition(".")[2].rstrip("0"))
        if abs(quantity.value - value) > (0.5 * 10**-places if places else 0) + 1e-9 * abs(value):
            return False
    return True
