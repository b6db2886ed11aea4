"""Label files: JSON Lines in the form of the package's own written problems (see docs/data.md)."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..algebra.infix import CLOCK, HALF_DAY, ParseError, minutes
from ..algebra.nonlinear import Value
from ..algebra.solver import Solution, solve
from ..algebra.system import Constant, System
from ..reading.quantities import Quantity, read_quantities
from ..records import DECLINE_REASONS, Explanations
from .alignment import split_compounds
from .equations import WrittenSystem
from .explanation_edits import reversible_numbers
from .problem import Problem, Rephrasing
from .worked_answers import final_answer, program_fields

Record = Mapping[str, Any]
_FIELD_TYPES = {
    "text": str, "equations": list, "explanations": dict, "solution": dict, "asked": list,
    "candidates": list, "query": dict, "decline": str, "let": dict, "rephrasings": dict,
}  # fmt: skip


class LabelError(ValueError):
    """A label that can't be read, or that contradicts itself."""


def value_of(label: object) -> Fraction | None:
    if re.fullmatch(CLOCK, str(label).strip()):
        return minutes(str(label).strip())
    found = read_quantities(str(label))
    return found[0].value if len(found) == 1 and not str(label).strip()[0].isalpha() else None


def _stated_answers(record: Record) -> list[str]:
    stated = record.get("answers") if record.get("answer") is None else record["answer"]
    return [
        final_answer(str(each)) for each in (stated if isinstance(stated, list) else [stated]) if each not in (None, "")
    ]


def _check_types(record: Record) -> None:
    for field, expected in _FIELD_TYPES.items():
        value = record.get(field)
        if value is not None and not isinstance(value, expected):
            raise LabelError(f"`{field}` must be a {expected.__name__}, not {type(value).__name__}")
        if isinstance(value, list) and not all(isinstance(each, str) for each in value):
            raise LabelError(f"`{field}` must be a list of strings")
    if record.get("decline") not in (None, *DECLINE_REASONS):
        raise LabelError(f"`decline` must be one of: {', '.join(DECLINE_REASONS)}")
    if not (record.get("text") or "").strip():
        raise LabelError("`text` is missing")
    if not (record.get("equations") or record.get("decline") or _stated_answers(record)):
        raise LabelError("`equations` is missing, and there is no `answer`")


def is_close(found: Value, stated: object) -> bool:
    """A stated decimal may be the exact value rounded to two places or more."""
    value = value_of(stated)
    if value is None:
        raise LabelError(f"the stated value {stated!r} is not a number")
    if re.fullmatch(CLOCK, str(stated).strip()):  # "1:05" may be in the afternoon
        return isinstance(found, Fraction) and (found - value) % HALF_DAY == 0
    places = len(str(stated).partition(".")[2])
    exact = found if isinstance(found, Fraction) else Fraction(float(found))
    return abs(exact - value) <= (Fraction(1, 2 * 10 ** min(places, 9)) if places >= 2 else 0)


def _expected_roots(record: Record, names: list[str], asked: tuple[int, ...], solution: Solution) -> list[list[str]]:
    stated = dict(record.get("solution") or {})
    if strangers := stated.keys() - set(names):
        raise LabelError(f"`solution` names {min(strangers)!r}, which no equation uses")
    if record.get("answer") is not None:
        if len(asked) != 1:
            raise LabelError("`answer` needs exactly one `asked` unknown; give `solution` for several")
        stated[names[asked[0]]] = final_answer(str(record["answer"]))
    roots = [root for root in solution.roots if all(is_close(root[names.index(name)], stated[name]) for name in stated)]
    if not roots:
        found = ", ".join(f"{name} = {solution.roots[-1][names.index(name)]}" for name in stated)
        raise LabelError(f"the equations give {found}, but the label says {', '.join(map(str, stated.values()))}")
    return [[str(value if isinstance(value, Fraction) else float(value)) for value in root] for root in roots]


def number_phrases(stated: Record, quantities: tuple[Quantity, ...]) -> list[str | None]:
    """A value's phrase goes to all its mentions, unless the label lists one for each."""
    phrases: list[str | None] = [None] * len(quantities)
    for key, said in stated.items():
        value = value_of(key)
        mentions = [index for index, each in enumerate(quantities) if each.value == value]
        if isinstance(said, list) and len(said) != len(mentions):
            raise LabelError(
                f"`explanations` lists {len(said)} phrases for {key}, which the text has {len(mentions)} times"
            )
        for index, phrase in zip(mentions, said if isinstance(said, list) else [said] * len(mentions), strict=True):
            phrases[index] = str(phrase or "").strip() or None
    return phrases


def _explanations(stated: Record, phrases: list[str | None], system: System, names: list[str]) -> Explanations:
    used = system.used_numbers()
    unknowns = [] if system.candidates else names
    if missing := [name for name in unknowns if name not in stated]:
        raise LabelError(f"`explanations` has no phrase for the unknown {missing[0]!r}")
    return Explanations(
        tuple(phrase if index in used else None for index, phrase in enumerate(phrases)),
        tuple(str(stated[name]).strip() for name in unknowns),
    )


def _units(record: Record, count: int, asked: tuple[int, ...]) -> tuple[str | None, ...]:
    stated = record.get("answer_unit")
    if stated is None:
        return ()
    units = stated if isinstance(stated, list) else [stated] * len(asked)
    if len(units) != len(asked):
        raise LabelError(f"`answer_unit` lists {len(units)} units for {len(asked)} asked unknowns")
    by_unknown = dict(zip(asked, (str(each).strip() for each in units), strict=True))
    return tuple(by_unknown.get(index) for index in range(count))


def _rephrasings(stated: Record, quantities: tuple[Quantity, ...], system: System) -> Iterator[Rephrasing]:
    for key, phrases in stated.items():
        mentions = [index for index in reversible_numbers(system) if quantities[index].value == value_of(key)]
        if len(mentions) != 1:
            raise LabelError(f"`rephrasings` names {key}, which must be added or subtracted exactly once")
        if not (isinstance(phrases, dict) and phrases.keys() == {"same", "opposite"}):
            raise LabelError(f"`rephrasings` must give {key} a `same` and an `opposite` phrase")
        yield Rephrasing(mentions[0], str(phrases["same"]), str(phrases["opposite"]))


def _with_answer_alone(problem: Problem, record: Record) -> Problem:
    """It has a program too if the answer is worked, in steps that lead to it."""
    answers = _stated_answers(record)
    values = [value for value in map(value_of, answers) if value is not None]
    if not values and len(answers) == 1:
        return replace(problem, answer=answers[0])
    if len(values) < len(answers):
        raise LabelError("the answers must be numbers, or one noun")
    if fields := program_fields(problem.text, problem.quantities, str(record.get("answer")), values[0]):
        with suppress(LabelError, ParseError):
            return _with_equations(problem, {**record, **fields})
    return replace(problem, roots=(tuple(map(str, values)),), asked=tuple(range(len(values))))


def parse_label(record: Record, source: str = "", default_id: str = "") -> Problem:
    """Reads one label and checks it by solving."""
    if not isinstance(record, Mapping):
        raise LabelError("a label is a JSON object")
    record = {"text": record.get("question"), **record}
    _check_types(record)
    text = record["text"]
    quantities = tuple(read_quantities(text))
    problem = Problem(str(record.get("id") or default_id), source, text, quantities, decline=record.get("decline"))
    if problem.decline:
        return problem
    try:
        return _with_equations(problem, record) if record.get("equations") else _with_answer_alone(problem, record)
    except ParseError as error:
        raise LabelError(str(error)) from error


def _with_equations(problem: Problem, record: Record) -> Problem:
    written = WrittenSystem(record, problem.quantities)
    stated = {key: phrase for key, phrase in (record.get("explanations") or {}).items() if phrase}
    explained = {value for value in map(value_of, stated) if value is not None}
    literals = {leaf.value for leaf in written.system.leaves() if isinstance(leaf, Constant)}
    quantities = split_compounds(problem.quantities, explained or literals)
    if quantities != problem.quantities:
        written = WrittenSystem(record, quantities)
    text, names = problem.text, written.names
    is_explained = bool(stated or (written.candidates and record.get("explanations") is not None))
    phrases = number_phrases(stated, quantities)
    system = written.aligned(quantities, phrases if is_explained else None, stated)
    solution = solve(system, [each.value for each in quantities])
    if not solution.solved:
        raise LabelError(solution.message)
    problem = replace(
        problem,
        quantities=quantities,
        system=system,
        explanations=(_explanations(stated, phrases, system, names),) if is_explained else (),
        aligned=explained <= {each.value for each in quantities},
        rephrasings=tuple(_rephrasings(record.get("rephrasings") or {}, quantities, system)),
    )
    if solution.candidate is not None:
        noun = text[slice(*system.candidates[solution.candidate])]
        if record.get("answer") not in (None, noun):
            raise LabelError(f"the equations give {noun!r}, but the label says {record['answer']!r}")
        return replace(problem, answer=noun)
    if strangers := set(record.get("asked") or []) - set(names):
        raise LabelError(f"`asked` names {min(strangers)!r}, which no equation uses")
    asked = tuple(map(names.index, record.get("asked") or (names if len(names) == 1 else [])))
    roots = tuple(map(tuple, _expected_roots(record, names, asked, solution)))
    return replace(problem, asked=asked, roots=roots, units=_units(record, len(names), asked))


def read_labels(path: str | Path) -> Iterator[Problem]:
    """Every label of a file. After the good ones, raises one `LabelError` that lists each bad line."""
    path = Path(path)
    faults = []
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise LabelError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield parse_label(json.loads(line), path.stem, f"line {number}")
        except json.JSONDecodeError as error:
            faults.append(f"{path}, line {number}: not JSON ({error.msg})")
        except LabelError as error:
            faults.append(f"{path}, line {number}: {error}")
    if faults:
        raise LabelError("\n".join(faults))


def has_equations(path: str | Path) -> bool:
    """Whether a sound label file states any, and not just answers."""
    lines = filter(str.strip, Path(path).read_text(encoding="utf-8-sig").split("\n"))
    return any(json.loads(line).get("equations") for line in lines)
