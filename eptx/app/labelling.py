"""Labelling, after Appendix A of the EPT-X paper: its rules, its rebuilt problem, and the file that labels go to."""

import json
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..algebra.infix import format_value
from ..algebra.operators import DIVIDE, SUBTRACT
from ..algebra.system import Constant, Expression, Node, Number
from ..datasets_scripts.labels import LabelError, parse_label
from ..datasets_scripts.problem import Problem
from ..reading.quantities import read_quantities
from ..worksheets.files import replacing

_FUNCTION_WORDS = frozenset("a an and are as at by for from in is it of on or that the to was were with".split())  # noqa: SIM905
_RULE_5 = "Rule 5: could you write the equations from the rebuilt problem alone?"


@dataclass(frozen=True)
class Draft:
    """A label as it stands in the form."""

    text: str
    number_phrases: Sequence[str]  # one for each number of the text; blank if it is irrelevant
    unknowns: str  # lines of "name: phrase"; for a noun problem, of candidates
    equations: str
    asked: str  # names; for a noun problem, "ord -1" or "find 2"


@dataclass
class Review:
    errors: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    rebuilt: str = ""
    solution: str = ""
    record: dict[str, Any] | None = None  # only if there are no errors


def _lines(text: str) -> list[str]:
    return [line.strip() for line in re.split(r"[\n;]", text) if line.strip()]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower()) if word not in _FUNCTION_WORDS}


def _broken_rules(text: str, phrases: Sequence[tuple[str, str]]) -> list[str]:
    errors = []
    seen: dict[str, str] = {}
    for name, phrase in phrases:
        key = " ".join(re.findall(r"\w+", phrase.lower()))
        if not re.search(r"[^\W\d]", phrase):
            errors.append(f"Rule 1: describe in words what {name} stands for in the story.")
            continue
        if not 3 <= len(phrase.split()) <= 25:
            errors.append(f"Rule 2: the phrase for {name} must have 3 to 25 words.")
        if not _words(phrase) & _words(text):
            errors.append(f"Rule 3: the phrase for {name} must use a word of the problem.")
        if key in seen:
            errors.append(f"Rule 4: {seen[key]} and {name} have the same phrase.")
        seen[key] = name
    return errors


def _hint(side: Expression, other: Expression, problem: Problem, phrases: Sequence[str]) -> str | None:
    match side, other:
        case Number(index), Node(operator) if operator is SUBTRACT and "minus" not in phrases[index]:
            return f'Rule 6: if {problem.quantities[index].text} is a difference, try "the value of A minus B".'
        case Number(index), Node(operator) if operator is DIVIDE and "ratio" not in phrases[index]:
            return f'Rule 7: if {problem.quantities[index].text} is a ratio, try "the ratio of A to B".'
        case Node(operator, Number(top), Number()), Node() if operator is DIVIDE and "numerator" not in phrases[top]:
            return 'Rule 8: for the terms of a ratio, try "the numerator (denominator) of the ratio of A to B".'
    return None


def _hints(problem: Problem, phrases: Sequence[str]) -> list[str]:
    equations = problem.system.equations if problem.system else ()
    sides = [pair for each in equations for pair in ((each.left, each.right), (each.right, each.left))]
    return [_RULE_5, *dict.fromkeys(filter(None, (_hint(*pair, problem, phrases) for pair in sides)))]


def _record(draft: Draft, phrases: Sequence[str], unknowns: Sequence[tuple[str, str]]) -> dict[str, Any]:
    by_value: dict[str, list[str | None]] = {}
    for quantity, phrase in zip(read_quantities(draft.text), phrases, strict=True):
        by_value.setdefault(format_value(quantity.value), []).append(phrase or None)
    told = {value: group if len(group) > 1 else group[0] for value, group in by_value.items() if any(group)}
    record: dict[str, Any] = {"text": draft.text, "equations": _lines(draft.equations), "explanations": told}
    if query := re.fullmatch(r"(ord|find)\s+(\S+)", draft.asked.strip()):
        return record | {"candidates": [name for name, _ in unknowns], "query": {query[1]: query[2]}}
    return record | {"explanations": told | dict(unknowns), "asked": draft.asked.replace(",", " ").split()}


def review(draft: Draft, constants: Sequence[object] = ()) -> Review:
    """Enforces rules 1 to 4, hints at 5 to 8, and solves the equations. `constants` are those the model can write."""
    quantities = read_quantities(draft.text)
    phrases = [" ".join(each.split()) for each in draft.number_phrases[: len(quantities)]]
    unknowns = [
        (name.strip(), phrase.strip())
        for name, _, phrase in (line.partition(":") for line in draft.unknowns.splitlines() if line.strip())
    ]
    record = _record(draft, phrases, unknowns)
    explained = [(each.text, phrase) for each, phrase in zip(quantities, phrases, strict=True) if phrase]
    asked_for = [] if "query" in record else unknowns
    sentences = [f"{phrase} is {name}." for name, phrase in explained] + [
        f"what is {phrase} ({name})?" for name, phrase in asked_for
    ]
    found = Review(
        _broken_rules(draft.text, explained + asked_for),
        rebuilt=" ".join(each[0].upper() + each[1:] for each in sentences),
    )
    try:
        problem = parse_label(record)
    except LabelError as error:
        found.errors.append(f"Equations: {error}.")
        return found
    assert problem.system
    found.errors += _unmatched(problem, phrases, constants)
    found.hints = _hints(problem, phrases)
    if problem.answer:
        record["answer"] = found.solution = problem.answer
    else:
        names = list(dict.fromkeys(re.findall(r"[^\W\d]\w*", " ".join(record["equations"]))))
        record["solution"] = dict(zip(names, problem.roots[-1], strict=False))
        record["asked"] = [names[index] for index in problem.asked]
        found.solution = ", ".join(f"{name} = {value}" for name, value in record["solution"].items())
        found.errors += [f"The equations don't use {name}." for name, _ in unknowns if name not in names]
        found.errors += ["Say which unknowns the question asks for."] * (not problem.asked)
    found.record = None if found.errors else record
    return found


def _unmatched(problem: Problem, phrases: Sequence[str], constants: Sequence[object]) -> list[str]:
    assert problem.system
    used, values = problem.system.used_numbers(), {each.value for each in problem.quantities}
    errors = [
        f"The equations don't use {each.text}: use it, or leave its phrase blank."
        for index, each in enumerate(problem.quantities)
        if phrases[index] and index not in used
    ]
    for leaf in dict.fromkeys(problem.system.leaves()):
        if isinstance(leaf, Constant) and constants and leaf.value not in constants:
            cause = (
                "needs a phrase (Rule 1)"
                if leaf.value in values
                else "is neither in the text nor a constant of the model"
            )
            errors.append(f"{format_value(leaf.value)} {cause}.")
    return errors


class LabelStore:
    """The problems to label, and a training file that is whole on disk after every save."""

    def __init__(self, texts: Sequence[str], path: Path) -> None:
        self.texts = list(dict.fromkeys(texts))
        self.path = path
        self._lock = threading.Lock()
        self.records()  # a damaged file is reported before anyone starts work

    def _read(self) -> list[dict[str, Any]]:
        lines = self.path.read_text(encoding="utf-8-sig").split("\n") if self.path.exists() else []
        records = []
        for number, line in enumerate(lines, start=1):
            try:
                records += [json.loads(line)] if line.strip() else []
                if records and not isinstance(records[-1]["text"], str):
                    raise TypeError
            except (ValueError, KeyError, TypeError):
                raise LabelError(
                    f"{self.path}, line {number}: not a label; mend it, or choose another --save"
                ) from None
        return records

    def records(self) -> dict[str, dict[str, Any]]:
        return {record["text"]: record for record in self._read()}

    def next_unlabelled(self, start: int = 0) -> int | None:
        done = self.records()
        order = [*range(start, len(self.texts)), *range(start)]
        return next((index for index in order if self.texts[index] not in done), None)

    def save(self, record: dict[str, Any]) -> None:
        """Adds the label, in place of any earlier one for the same text."""
        with self._lock, replacing(self.path) as scratch, scratch.open("w", encoding="utf-8") as file:
            kept = [each for each in self._read() if each["text"] != record["text"]]
            file.writelines(json.dumps(each, ensure_ascii=False) + "\n" for each in [*kept, record])
            file.flush()
            os.fsync(file.fileno())
