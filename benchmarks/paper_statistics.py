"""The papers' statistics of their data sets, and error breakdowns summed over the analyses of several folds.

    python benchmarks/paper_statistics.py DATA_DIR [ANALYSIS.json ...]

DATA_DIR holds copies of pen and noun-mwp. The analyses are what `eptx evaluate --output` writes.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

from eptx.algebra.operators import ADD, DIVIDE, MULTIPLY, SUBTRACT
from eptx.datasets_scripts import load_problems

ARITHMETIC = {ADD, SUBTRACT, MULTIPLY, DIVIDE}


def pen_statistics(split: str, folder: str) -> dict[str, float]:
    problems = load_problems("pen", split, folder)
    phrases = [phrase for each in problems for told in each.explanations for phrase in (*told.numbers, *told.unknowns)]
    phrases += [phrase for each in problems for references in each.unread_explanations for phrase in references]
    lengths = [len(each.split()) for each in phrases if each]
    return {
        "problems": len(problems),
        "explanations": len(lengths),
        "words": fmean(len(each.text.split()) for each in problems),
        "numbers": fmean(len(each.quantities) for each in problems),
        "unknowns": fmean(each.system.unknown_count for each in problems if each.system),
        "words_an_explanation": fmean(lengths),
    }


def noun_statistics(folder: str) -> dict[str, float]:
    """The percentage of programs that use each operator, or none."""
    systems = [each.system for each in load_problems("noun-mwp", "test", folder) if each.system]
    used = [{node.operator for node in each.nodes()} & ARITHMETIC for each in systems]
    shares = {operator.symbol: 100 * fmean(operator in each for each in used) for operator in ARITHMETIC}
    return shares | {"none": 100 * fmean(not each for each in used)}


def summed_errors(analyses: list[dict[str, Any]], breakdown: str) -> dict[int, str]:
    problems: Counter[int] = Counter()
    errors: Counter[int] = Counter()
    for row in (row for each in analyses for row in each[breakdown]):
        problems[row["size"]] += row["problems"]
        errors[row["size"]] += row["errors"]
    return {size: f"{errors[size]} of {problems[size]}" for size in sorted(problems)}


if __name__ == "__main__":
    figures = {f"pen {split}": pen_statistics(split, sys.argv[1]) for split in ("train", "dev", "test")}
    for name, row in (figures | {"noun-mwp": noun_statistics(sys.argv[1])}).items():
        print(name, {key: round(value, 2) for key, value in row.items()})
    if analyses := [json.loads(Path(each).read_bytes()) for each in sys.argv[2:]]:
        for breakdown in ("by_program_length", "by_candidates"):
            print(breakdown, summed_errors(analyses, breakdown))
        print("noun_errors", dict(sum((Counter(each["noun_errors"]) for each in analyses), Counter())))
