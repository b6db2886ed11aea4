"""Noun-MWP and its five folds."""

import ast
import json
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import datasets

from ..algebra.operators import TAR, by_symbol
from ..algebra.program import Operand, Position, ProgramError, Result, Step, to_system
from ..algebra.solver import solve
from ..algebra.system import Constant
from ..reading.quantities import read_quantities
from .alignment import align_by_value, find_candidate, sort_candidates
from .builder import UpstreamBuilder
from .problem import Problem

SPLIT_SETS = ("noun-mwp", *(f"noun-mwp-fold{fold}" for fold in range(5)))


def _step(text: str, symbol: str, *arguments: str | None) -> Step:
    operator = by_symbol(symbol)
    if operator is TAR:
        span = find_candidate(text, str(arguments[0]))
        if not span:
            raise ProgramError(f"the candidate {arguments[0]!r} is not in the text")
        return Step(TAR, tuple(map(Position, span)))
    operands: list[Operand] = [
        Result(int(each[1:])) if each.startswith("R") else Constant(Fraction(each))
        for each in map(str, arguments[: len(operator.operands)])
    ]
    return Step(operator, tuple(operands))


def parse_record(key: str, record: Mapping[str, str]) -> Problem:
    """A problem whose gold program is faulty keeps its answer, so it can be scored but not trained on."""
    text = record["question"]
    quantities = tuple(read_quantities(text))
    problem = Problem(key, "noun-mwp", text, quantities, answer=record["answer"])
    try:
        # A list of strings in Python's notation: literal_eval reads data and runs nothing.
        system = to_system([_step(text, *step) for step in ast.literal_eval(record["expression"])])
    except ProgramError:
        return problem
    system = align_by_value(text, quantities, sort_candidates(system))
    chosen = solve(system, [each.value for each in quantities]).candidate
    is_right = chosen is not None and text[slice(*system.candidates[chosen])] == problem.answer
    return replace(problem, system=system) if is_right else problem


class NounMwp(UpstreamBuilder):
    """The 202 public Korean problems of Noun-MWP (Cha, Jung and Lee, COLING 2022), CC BY-NC-SA 4.0."""

    FOLDER = "noun-mwp"
    UPSTREAM = "https://raw.githubusercontent.com/invigorator96/NounMWP/9ffe92231d2eca4295b547e16df1279ea4384073"

    def __init__(self, config_name: str = "noun-mwp", data_dir: str | Path | None = None, **kwargs: Any) -> None:
        fold = config_name.partition("-fold")[2]
        file = {"fold": f"dataset/noun/fold/noun_fold{fold}.json"} if fold else {"all": "dataset/noun/dataset.json"}
        super().__init__(config_name, file, data_dir, **kwargs)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        files = self._read_files(dl_manager)
        splits = json.loads(files["fold"]) if "fold" in files else {"test": json.loads(files["all"])}
        return self._splits({split: [parse_record(*item) for item in part.items()] for split, part in splits.items()})
