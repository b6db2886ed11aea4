"""A verdict as the public result: plain JSON types throughout."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..algebra.infix import in_reading_order
from ..algebra.nonlinear import Value
from ..algebra.system import Number, System, Unknown, leaves
from ..records import Prediction
from .advice import with_advice
from .answer_text import answer_text
from .capitals import Capitals
from .feedback import Wording, feedback_on
from .notation import Notation, json_number, unknown_names
from .steps import steps_of
from .verdict import Answers, Verdict

Result = dict[str, Any]
AS_WRITTEN = "as written"  # the explanation of a number in written maths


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


def _notation(system: System, prediction: Prediction) -> Notation:
    names = unknown_names(system, prediction.reading.text, prediction.names)
    return Notation(system, prediction.reading.quantities, names)


def _equations(system: System, notation: Notation) -> list[str]:
    return [notation.infix(in_reading_order(each)) for each in system.equations]


def _answers(answers: Answers) -> list[str | int | float]:
    return [each if isinstance(each, str) else json_number(each) for each in answers]


def _phrases(
    prediction: Prediction, system: System, names: Sequence[str], capitals: Capitals | None
) -> tuple[list[str | None], list[str | None]]:
    """For the numbers and for the unknowns. An unknown has None if nobody described it."""
    told, count = prediction.explanations, len(prediction.reading.quantities)
    undescribed: list[str | None] = list(names) if system.candidates else [None] * len(names)
    if prediction.is_written_maths:
        return [AS_WRITTEN] * count, undescribed
    if not told:
        return _roles(system, names, count), undescribed

    def respelled(phrases: Sequence[str | None]) -> list[str | None]:
        return [capitals.restore(each) if each and capitals else each for each in phrases]

    return respelled(told.numbers), respelled(told.unknowns) if told.unknowns and not system.candidates else undescribed


def to_result(verdict: Verdict, *, as_typed: bool = False, work: str | None = None, top_k: int | None = None) -> Result:
    """With `as_typed` the explanations are a caller's, and keep their spelling."""
    prediction, best = verdict.prediction, verdict.best
    reading, told = prediction.reading, prediction.explanations
    system = best.system if best else System((), len(told.unknowns) if told and prediction.message else 0)
    notation, capitals = _notation(system, prediction), Capitals(reading.text if best or told else "")
    names = notation.names
    number_phrases, unknown_phrases = _phrases(prediction, system, names, None if as_typed else capitals)
    values: Sequence[Value | None] = best.roots[-1] if best and best.roots else [None] * len(names)
    result: Result = {
        "status": verdict.status,
        "answers": _answers(verdict.answers),
        "answer_text": answer_text(verdict, notation, capitals),
        "confidence": round(verdict.confidence, 3),
        "steps": steps_of(verdict, notation, unknown_phrases, capitals.restore),
        "numbers": [
            {
                "text": each.text,
                "start": each.start,
                "end": each.end,
                "value": json_number(each.value),
                "explanation": phrase,
            }
            for each, phrase in zip(reading.quantities, number_phrases, strict=True)
        ],
        "unknowns": [
            {
                "name": names[index],
                "value": None if value is None else json_number(value),
                "exact": None if value is None else str(value),
                "asked": index in verdict.asked,
                "explanation": unknown_phrases[index] or names[index],
            }
            for index, value in enumerate(values)
        ],
        "equations": _equations(system, notation),
        "message": with_advice(verdict.message, reading.text),
    }
    if top_k is not None:
        result["alternatives"] = [
            {
                "answers": _answers(each.answers),
                "equations": _equations(each.system, _notation(each.system, prediction)),
                "confidence": round(each.confidence, 3),
            }
            for each in verdict.alternatives[: top_k - 1]
        ]
    if work is not None:
        asked = [phrase for index in verdict.asked if (phrase := unknown_phrases[index])]
        described = number_phrases if told else ()
        wording = Wording(described, (), names) if system.candidates else Wording(described, asked)
        result["feedback"] = feedback_on(work, verdict, wording)
    return result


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
