"""Marks workings that are made from held-out labels' own steps.

python benchmarks/feedback.py              # the label stands in for the solver's solution, so no model runs
python benchmarks/feedback.py --pipeline   # through the shipped model, whose own mistakes count too
python benchmarks/feedback.py --gsm8k DIR  # marks the solutions that people wrote for GSM8K's dev problems instead
"""

import argparse
import json
import random
import re
import time
from collections import Counter, defaultdict
from pathlib import Path

from transformers import pipeline
from workings import Working, workings

from eptx.algebra.solver import solve
from eptx.answering.feedback import Feedback, Wording, feedback_on
from eptx.answering.ranking import Ranked
from eptx.answering.verdict import Verdict
from eptx.datasets_scripts import load_problems
from eptx.datasets_scripts.problem import Problem
from eptx.records import Prediction, Proposal, Reading, Tokens

DATASETS = ("written-numeric", "written-curriculum", "written-multi-step")
VERDICTS = ("right", "slip", "wrong", "unfinished", "unchecked")


def by_label(problem: Problem, working: Working) -> Feedback:
    assert problem.system
    solution = solve(problem.system, [each.value for each in problem.quantities])
    roots = solution.roots[-1:]
    best = Ranked(Proposal(problem.system, (), {}), solution, roots, {}, 0.0)
    prediction = Prediction(Reading(problem.text, problem.quantities, Tokens([], [], []), []), [best.proposal])
    answers = tuple(roots[0][index] for index in problem.asked)
    return feedback_on(working.text, Verdict(prediction, best, "solved", problem.asked, answers), Wording((), ()))


def by_people(data_dir: Path) -> list[tuple[Problem, Working]]:
    """They count as sound, though a few have typing mistakes."""
    lines = (data_dir / "gsm8k/grade_school_math/data/train.jsonl").read_bytes().splitlines()
    cases = []
    for problem in load_problems("gsm8k", "dev", data_dir):
        solution = json.loads(lines[int(problem.id.removeprefix("train-")) - 1])["answer"]
        text = re.sub("<<.*?>>", "", solution).replace("####", "Answer:")
        cases.append((problem, Working("as people wrote it", text, "right")))
    return [each for each in cases if each[0].system]


def report(cases: list[tuple[Problem, Working]], found: list[Feedback]) -> None:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (_, working), feedback in zip(cases, found, strict=True):
        count = counts[working.verdict, working.kind]
        count[feedback["verdict"]] += 1
        count["line"] += (feedback["verdict"], feedback["line"]) == (working.verdict, working.line)
    print(f"| Working | Should be | Count | {' | '.join(VERDICTS)} | With the right line |\n{'| --- ' * 9}|")
    for (verdict, kind), count in sorted(counts.items()):
        total = sum(count[each] for each in VERDICTS)
        print(f"| {kind} | {verdict} | {total} | {' | '.join(str(count[each]) for each in (*VERDICTS, 'line'))} |")
    sound = [count for (verdict, _), count in counts.items() if verdict in ("right", "unfinished")]
    blamed, total = (sum(count[each] for count in sound for each in names) for names in (("slip", "wrong"), VERDICTS))
    print(f"\nSound workings called wrong or a slip: {blamed} of {total} ({blamed / total:.2%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", nargs="*", default=DATASETS, help="or label files")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--limit", type=int, help="problems from each data set")
    parser.add_argument("--gsm8k", type=Path, metavar="DIR", help="holds a copy of gsm8k")
    parser.add_argument("--pipeline", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each working that gets another verdict")
    arguments = parser.parse_args()

    if arguments.gsm8k:
        cases = by_people(arguments.gsm8k)
    else:
        sets = [load_problems(name, arguments.split)[: arguments.limit] for name in arguments.datasets]
        cases = [
            (each, working) for group in sets for each in group for working in workings(each, random.Random(each.id))
        ]
    start = time.perf_counter()
    if arguments.pipeline:
        results = pipeline("math-explain")([each.text for each, _ in cases], work=[each.text for _, each in cases])
        found = [each["feedback"] for each in results]
    else:
        found = [by_label(*each) for each in cases]
    seconds = time.perf_counter() - start
    for (problem, working), feedback in zip(cases, found, strict=True):
        if arguments.show and feedback["verdict"] != working.verdict:
            print(f"{problem.text}\n{working.text}\n{working.kind}: {feedback}\n")
    report(cases, found)
    print(f"{len({each.id for each, _ in cases})} problems, {1000 * seconds / len(cases):.1f} ms a working")


if __name__ == "__main__":
    main()
