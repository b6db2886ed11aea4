"""A label as it stands in the form: made from the model's proposal or a saved label, and read back into one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..algebra.infix import format_value, in_reading_order, to_infix
from ..algebra.operators import EQUALS
from ..algebra.system import Constant, Expression, Leaf, Node, Number, System, Unknown
from ..answering.notation import Notation, unknown_names
from ..answering.verdict import Verdict
from ..datasets_scripts.labels import number_phrases, parse_label, value_of
from ..reading.quantities import Quantity, read_quantities
from .label_store import Record

NONE = "-"  # typed where a blank could be an oversight: this number is not used, or this answer has no unit
_NAMED_LINE = re.compile(r"(.*?)(?::(?!\d\d)(.*))?")  # the colon of 3:55 ends no name


@dataclass(frozen=True)
class Draft:
    text: str
    number_phrases: Sequence[str]  # one for each number of the text; blank if it is irrelevant
    unknowns: str = ""  # lines of "name: phrase"; for a noun problem, of candidates
    steps: str = ""  # lines of "name = expression: phrase"
    equations: str = ""
    asked: str = ""  # names; for a noun problem, "ord -1" or "find 2"
    unit: str = ""  # one for each asked unknown, or one for all
    decline: str = ""  # why the text should get no answer

    def phrased_numbers(self) -> list[tuple[Quantity, str]]:
        return [
            (quantity, "" if phrase.strip() == NONE else " ".join(phrase.split()))
            for quantity, phrase in zip(read_quantities(self.text), self.number_phrases, strict=True)
        ]

    def phrased_unknowns(self) -> list[tuple[str, str]]:
        return _named_lines(self.unknowns)

    def phrased_steps(self) -> list[tuple[str, str, str]]:
        """Each step's name, expression and phrase."""
        steps = [(*definition.partition("="), phrase) for definition, phrase in _named_lines(self.steps)]
        return [(name.strip(), expression.strip(), phrase) for name, _, expression, phrase in steps]


def _named_lines(text: str) -> list[tuple[str, str]]:
    matches = filter(None, (_NAMED_LINE.fullmatch(line) for line in text.splitlines() if line.strip()))
    return [(match[1].strip(), " ".join((match[2] or "").split())) for match in matches]


def _spelled(quantity: Quantity) -> str:
    """As a label names it."""
    if quantity.clock:
        hour, minute = divmod(int(quantity.value), 60)
        return f"{hour}:{minute:02}"
    return format_value(quantity.value)


def _with_steps_apart(system: System) -> tuple[System, list[Node]]:
    """Each named step is replaced by one more unknown. A step that is all of an unknown's value needs no other name."""
    whole = {
        side
        for each in system.equations
        for side, other in ((each.left, each.right), (each.right, each.left))
        if each.operator is EQUALS and isinstance(other, Unknown)
    }
    named = {each.name for each in system.nodes() if each.name and each not in whole}
    steps: list[Node] = []

    def stand_in(node: Node) -> Expression:
        if node not in steps and node.name in named:
            steps.append(node)
        return Unknown(system.unknown_count + steps.index(node)) if node in steps else node

    return system.map_nodes(stand_in), steps


def from_verdict(verdict: Verdict) -> Draft:
    prediction = verdict.prediction
    reading, told = prediction.reading, prediction.explanations
    phrases = [each or "" for each in told.numbers] if told else [""] * len(read_quantities(reading.text))
    if not verdict.best:
        return Draft(reading.text, phrases, "x: ", asked="x")
    equations = tuple(map(in_reading_order, verdict.best.system.equations))
    system, steps = _with_steps_apart(replace(verdict.best.system, equations=equations))
    names = unknown_names(system, reading.text, prediction.names)
    step_names = [f"s{number}" for number in range(1, len(steps) + 1)]
    unknowns = [f"{{{each}}}" for each in names] if system.candidates else names
    notation = Notation(system, reading.quantities, unknowns + step_names)

    def name(leaf: Leaf) -> str:
        if isinstance(leaf, Number) and reading.quantities[leaf.index].clock:
            return _spelled(reading.quantities[leaf.index])
        return notation.name(leaf)

    draft = Draft(
        reading.text,
        phrases,
        steps="\n".join(
            f"{key} = {to_infix(each, name)}: {each.name}" for key, each in zip(step_names, steps, strict=True)
        ),
        equations="\n".join(to_infix(each, name) for each in system.equations),
    )
    if system.query:
        query = f"{system.query.operator.symbol} {to_infix(system.query.operand, name)}"
        return replace(draft, unknowns="\n".join(names), asked=query)
    meanings = told.unknowns if told else [""] * len(names)
    units = [prediction.units[index] for index in verdict.asked] if prediction.units else []
    return replace(
        draft,
        unknowns="\n".join(f"{each}: {phrase}" for each, phrase in zip(names, meanings, strict=True)),
        asked=", ".join(names[index] for index in verdict.asked),
        unit=", ".join(units) if all(units) else "",
    )


def from_record(text: str, record: Record) -> Draft:
    """Raises `LabelError` for a label that can't be read."""
    problem, quantities = parse_label(record), tuple(read_quantities(text))
    stated: dict[str, Any] = record.get("explanations") or {}
    steps: dict[str, str] = record.get("let") or {}
    constants = {leaf.value for leaf in problem.system.leaves() if isinstance(leaf, Constant)} if problem.system else ()
    values = {each.value for each in quantities}
    own = {key: phrase for key, phrase in stated.items() if value_of(key) in values}
    phrases = [
        phrase or (NONE if each.value in constants else "")
        for each, phrase in zip(quantities, number_phrases(own, quantities), strict=True)
    ]
    if problem.explanations and problem.quantities == quantities:  # a value's phrase may suit only one of its mentions
        used = problem.explanations[0].numbers
        phrases = [each if is_used or each == NONE else "" for each, is_used in zip(phrases, used, strict=True)]
    # These are the unknowns, and any number that the reader takes as part of another, like the 50 of "$3 and 50 cents".
    others = [f"{key}: {phrase}" for key, phrase in stated.items() if key not in own and key not in steps]
    query = [f"{operator} {operand}" for operator, operand in (record.get("query") or {}).items()]
    unit = record.get("answer_unit")
    units = [] if unit is None else unit if isinstance(unit, list) else [unit]
    return Draft(
        text,
        phrases,
        "\n".join(record.get("candidates") or others),
        "\n".join(f"{name} = {step}: {stated.get(name) or ''}".removesuffix(": ") for name, step in steps.items()),
        "\n".join(record.get("equations") or []),
        ", ".join(query or record.get("asked") or []),
        ", ".join(str(each) or NONE for each in units),
        record.get("decline") or "",
    )


def to_record(draft: Draft) -> Record:
    """What the form says, not yet checked."""
    if draft.decline:
        return {"text": draft.text, "decline": draft.decline}
    mentions: dict[object, list[tuple[Quantity, str]]] = {}
    for quantity, phrase in draft.phrased_numbers():
        mentions.setdefault(quantity.value, []).append((quantity, phrase))
    told: dict[str, Any] = {}
    for group in mentions.values():
        phrases = [phrase or None for _, phrase in group]
        if any(phrases):
            told[_spelled(group[0][0])] = phrases if len(phrases) > 1 else phrases[0]
    record: Record = {"text": draft.text}
    if steps := draft.phrased_steps():
        record["let"] = {name: expression for name, expression, _ in steps}
        told |= {name: phrase for name, _, phrase in steps if phrase}
    record["equations"] = [line.strip() for line in re.split(r"[\n;]", draft.equations) if line.strip()]
    if query := re.fullmatch(r"(ord|find)\s+(.+)", draft.asked.strip()):
        candidates = [line.strip() for line in draft.unknowns.splitlines() if line.strip()]
        return record | {"explanations": told, "candidates": candidates, "query": {query[1]: query[2]}}
    record["explanations"] = told | {name: phrase for name, phrase in draft.phrased_unknowns() if phrase}
    record["asked"] = draft.asked.replace(",", " ").split()
    if draft.unit.strip():
        units = ["" if each.strip() == NONE else each.strip() for each in draft.unit.split(",")]
        record["answer_unit"] = units if len(units) > 1 else units[0]
    return record
