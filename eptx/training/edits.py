"""Edits to a labelled problem's text that keep its numbers and candidates in step."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ..datasets_scripts import Problem
from ..reading.quantities import read_quantities


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(problem: Problem, edits: Iterable[Edit], **changes: object) -> Problem:
    """`problem` itself if the edits disturb its numbers. Answers are dropped: training reads only the program."""
    edits, text = sorted(edits), problem.text
    for edit in reversed(edits):
        text = text[: edit.start] + edit.text + text[edit.end :]

    def moved(offset: int) -> int:
        return offset + sum(len(each.text) - each.end + each.start for each in edits if each.end <= offset)

    quantities = tuple(read_quantities(text))
    if [each.start for each in quantities] != [moved(each.start) for each in problem.quantities]:
        return problem
    changed = replace(problem, text=text, quantities=quantities, roots=(), answer=None, **changes)  # type: ignore[arg-type]
    if not changed.system:
        return changed
    candidates = tuple((moved(start), moved(end)) for start, end in changed.system.candidates)
    return replace(changed, system=replace(changed.system, candidates=candidates))


def is_in_candidate(problem: Problem, start: int, end: int) -> bool:
    spans = problem.system.candidates if problem.system else ()
    return any(left < end and start < right for left, right in spans)


def all_phrases(problem: Problem) -> str:
    phrases = [phrase for each in problem.explanations for phrase in (*each.numbers, *each.unknowns)]
    phrases += [each.name for each in problem.system.nodes()] if problem.system else []
    return " ".join(filter(None, phrases))
