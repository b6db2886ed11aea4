"""Teaches the shipped model a kind of problem that it has never seen: python benchmarks/fine_tuning.py

The kind is round-robin counting, n(n - 1)/2. The labels have no explanations. Of the test problems, half are on
stories that the training set uses (with other numbers) and half on new ones.
"""

import json
import tempfile
from pathlib import Path
from statistics import fmean

from transformers import pipeline

from eptx.datasets_scripts import load_problems
from eptx.metrics.answers import matches
from eptx.training.recipe import load_recipe
from eptx.training.run import train

STORIES = (
    "Each of {n} guests at a party shakes hands with every other guest once. How many handshakes are there?",
    "In a league of {n} teams, every team plays each of the others once. How many games are played?",
    "Each of {n} towns is joined to every other town by its own road. How many roads are there?",
    "At a chess club, {n} members each play every other member exactly once. Find the number of matches.",
    "{n} points lie on a circle. A line is drawn between every pair of points. How many lines are drawn?",
    "Every pair among {n} cousins has a phone call. How many calls is that?",
    "At a toast, each of {n} diners clinks glasses with every other diner. How many clinks are heard?",
    "An office has {n} computers, and every pair of them is linked by a cable. How many cables are needed?",
    "In a fencing contest with {n} fencers, everyone meets each of the others once. How many bouts take place?",
)
TAUGHT = 6


def report(name: str, model: str | None) -> None:
    solve, old = pipeline("math-explain", model=model), load_problems("written-numeric", "dev")
    scores = {
        kind: fmean(solve(story.format(n=n))["answers"] == [n * (n - 1) // 2] for story in stories for n in sizes)
        for kind, stories, sizes in (
            ("same stories", STORIES[:TAUGHT], (44, 51)),
            ("new stories", STORIES[TAUGHT:], (7, 15, 26, 48)),
        )
    }
    results = zip(solve([each.text for each in old]), old, strict=True)
    scores["written dev"] = fmean(
        matches(result, [each.roots[0][i] for i in each.asked], "asked") for result, each in results
    )
    print(name, {kind: round(100 * score, 1) for kind, score in scores.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        labels = [
            {"text": STORIES[n % TAUGHT].format(n=n), "equations": [f"x = {n} * ({n} - 1) / 2"]} for n in range(5, 41)
        ]
        Path(folder, "labels.jsonl").write_text("".join(json.dumps(each) + "\n" for each in labels))
        overrides = [f"train.0.name={folder}/labels.jsonl", f"output_dir={folder}"]
        report("before", None)
        report("after", str(train(load_recipe(Path(__file__).parent.parent / "recipes/finetune.yaml", overrides))))
