"""What the labelling form starts from: the model's proposal, or a label saved earlier."""

from typing import Any

from ..algebra.infix import in_reading_order, to_infix
from ..answering.notation import Notation, unknown_names
from ..answering.verdict import Verdict
from ..datasets_scripts.labels import parse_label
from .labelling import Draft


def from_verdict(verdict: Verdict) -> Draft:
    reading, told = verdict.prediction.reading, verdict.prediction.explanations
    phrases = [each or "" for each in told.numbers] if told else [""] * len(reading.quantities)
    if not verdict.best:
        return Draft(reading.text, phrases, "x: ", "", "x")
    system = verdict.best.system
    names = unknown_names(system, reading.text)
    name = Notation(system, reading.quantities, [f"{{{each}}}" for each in names] if system.candidates else names).name
    equations = "\n".join(to_infix(in_reading_order(each), name) for each in system.equations)
    if system.query:
        query = f"{system.query.operator.symbol} {to_infix(system.query.operand, name)}"
        return Draft(reading.text, phrases, "\n".join(names), equations, query)
    meanings = told.unknowns if told else [""] * len(names)
    unknowns = "\n".join(f"{each}: {phrase}" for each, phrase in zip(names, meanings, strict=True))
    return Draft(reading.text, phrases, unknowns, equations, ", ".join(names[index] for index in verdict.asked))


def from_record(record: dict[str, Any]) -> Draft:
    problem, stated = parse_label(record), record.get("explanations") or {}
    told = problem.explanations[0].numbers if problem.explanations else [None] * len(problem.quantities)
    unknowns = record.get("candidates") or [f"{name}: {phrase}" for name, phrase in stated.items() if name[0].isalpha()]
    asked = (
        [f"{operator} {operand}" for operator, operand in (record.get("query") or {}).items()]
        or record.get("asked")
        or []
    )
    return Draft(
        problem.text,
        [each or "" for each in told],
        "\n".join(unknowns),
        "\n".join(record.get("equations") or []),
        ", ".join(asked),
    )
