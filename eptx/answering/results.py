"""A verdict as the public result: plain JSON types throughout."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from ..algebra.infix import format_value, in_reading_order, to_infix
from ..algebra.nonlinear import Value
from ..algebra.system import Constant, Leaf, Number, System, Unknown, leaves
from ..reading.quantities import Quantity
from .advice import with_advice
from .verdict import Verdict

Result = dict[str, Any]
_LETTERS = "xyzuvwpqr"


def json_number(value: Value) -> int | float:
    # Past 2^53 a float has no fractional part to offer, and far past it none exists.
    is_whole = isinstance(value, Fraction) and (value.denominator == 1 or abs(value) > 2**53)
    return round(value) if isinstance(value, Fraction) and is_whole else float(value)


def unknown_names(system: System, text: str) -> list[str]:
    """A noun problem's candidates, or else letters."""
    letters = [_LETTERS[i] if i < len(_LETTERS) else f"x{i}" for i in range(system.unknown_count)]
    return [text[start:end] for start, end in system.candidates] or letters


def value_namer(quantities: Sequence[Quantity], unknown_names: Sequence[str]) -> Callable[[Leaf], str]:
    """Names numbers by value: as decimals where the text has decimals, and else as fractions."""

    def name(leaf: Leaf) -> str:
        if isinstance(leaf, Unknown):
            return unknown_names[leaf.index]
        if isinstance(leaf, Constant):
            return format_value(leaf.value)
        quantity = quantities[leaf.index]
        is_decimal = "." in quantity.text or "point" in quantity.text.lower()
        return format_value(quantity.value) if is_decimal else str(quantity.value)

    return name


def _roles(system: System, names: Sequence[str], count: int) -> list[str | None]:
    """For a model that writes no phrases: which unknown each number went into."""
    roles: list[str | None] = [None] * count
    for index in system.used_numbers():
        roles[index] = "the value or place that the question asks for"
    for equation in reversed(system.equations):
        parts = list(leaves(in_reading_order(equation)))
        subject = next((names[leaf.index] for leaf in parts if isinstance(leaf, Unknown)), "the equations")
        for leaf in parts:
            if isinstance(leaf, Number):
                roles[leaf.index] = f"used for {subject}"
    return roles


def to_result(verdict: Verdict) -> Result:
    reading, told, best = verdict.prediction.reading, verdict.prediction.explanations, verdict.best
    system = best.system if best else System((), len(told.unknowns) if told and verdict.prediction.message else 0)
    names = unknown_names(system, reading.text)
    name = value_namer(reading.quantities, names)
    phrases = told.numbers if told else _roles(system, names, len(reading.quantities))
    meanings = told.unknowns if told and told.unknowns else names
    values: Sequence[Value | None] = best.roots[-1] if best and best.roots else [None] * len(names)
    return {
        "status": verdict.status,
        "answers": [each if isinstance(each, str) else json_number(each) for each in verdict.answers],
        "confidence": round(verdict.confidence, 3),
        "numbers": [
            {
                "text": each.text,
                "start": each.start,
                "end": each.end,
                "value": json_number(each.value),
                "explanation": phrase,
            }
            for each, phrase in zip(reading.quantities, phrases, strict=True)
        ],
        "unknowns": [
            {
                "name": names[index],
                "value": None if value is None else json_number(value),
                "exact": None if value is None else str(value),
                "asked": index in verdict.asked,
                "explanation": meanings[index],
            }
            for index, value in enumerate(values)
        ],
        "equations": [to_infix(in_reading_order(equation), name) for equation in system.equations],
        "message": with_advice(verdict.message, reading.text),
    }


def format_answers(answers: Sequence[str | int | float], separator: str = ", ") -> str:
    return separator.join(f"{each:.10g}" if isinstance(each, float) else str(each) for each in answers)


def marked_pieces(text: str, result: Result) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """The text in pieces, each with its entry of `numbers` or None."""
    position = 0
    for number in result["numbers"]:
        yield text[position : number["start"]], None
        yield number["text"], number
        position = number["end"]
    yield text[position:], None
