"""Speed through each interface, beside the alternatives. Run it on an otherwise idle machine.

    python benchmarks/speed.py DATA_DIR [list one korean commands scale]

DATA_DIR holds copies of pen and gsm8k. See language_model.py for the comparison with a language model.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import torch
from transformers import AutoModel, AutoTokenizer, pipeline

import eptx
from eptx.datasets_scripts import load_problems

Figures = dict[str, float]
UNIT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_ROUNDS = 3  # what is compared takes turns, since a shared machine's speed drifts
_COMMAND = [sys.executable, "-m", "eptx"]


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def medians(rounds: Sequence[Sequence[float]]) -> list[float]:
    return list(map(statistics.median, zip(*rounds, strict=True)))


def texts_of(name: str, folder: str) -> list[str]:
    return [each.text for each in load_problems(name, "dev", folder)]


def unit_pass() -> Callable[[list[str]], None]:
    tokenizer, encoder = AutoTokenizer.from_pretrained(UNIT_ENCODER), AutoModel.from_pretrained(UNIT_ENCODER)

    @torch.no_grad()
    def encode(texts: list[str]) -> None:
        texts = sorted(texts, key=len)
        for start in range(0, len(texts), 32):
            encoder(**tokenizer(texts[start : start + 32], padding=True, return_tensors="pt"))

    return encode


def measure_list(solve: Any, folder: str) -> Figures:
    texts, encode = texts_of("pen", folder), unit_pass()
    ours, unit = medians([(seconds(solve, texts), seconds(encode, texts)) for _ in range(_ROUNDS)])
    long_texts = texts_of("gsm8k", folder)[:200]
    return {
        "passes": ours / unit,
        "problems_a_second": len(texts) / ours,
        "gsm8k_problems_a_second": len(long_texts) / seconds(solve, long_texts),
    }


def measure_one(solve: Any, folder: str) -> Figures:
    encode = unit_pass()
    ours, unit = medians([(seconds(solve, text), seconds(encode, [text])) for text in texts_of("pen", folder)[::3]])
    long_ones = [seconds(solve, text) for text in texts_of("gsm8k", folder)[:50]]
    return {"passes": ours / unit, "median_ms": 1000 * ours, "gsm8k_median_ms": 1000 * statistics.median(long_ones)}


def measure_korean(solve: Any, folder: str) -> Figures:
    korean, texts = (
        pipeline("math-explain", model=eptx.pretrained("nept-small-ko")),
        texts_of("written-quiz-ko", folder),
    )
    one = statistics.median(seconds(korean, text) for text in texts[:50])
    return {"problems_a_second": len(texts) / seconds(korean, texts), "median_ms": 1000 * one}


def measure_commands(solve: Any, folder: str) -> Figures:
    run = partial(subprocess.run, capture_output=True, check=True)
    commands = {
        "help": [*_COMMAND, "--help"],
        "solve": [*_COMMAND, "solve", texts_of("pen", folder)[0]],
        "importing_transformers": [sys.executable, "-c", "from transformers import pipeline"],
    }
    rounds = [[seconds(run, each) for each in commands.values()] for _ in range(_ROUNDS)]
    return dict(zip(commands, medians(rounds), strict=True))


def _solve_file(texts: list[str], answers: dict[str, Any], folder: Path) -> Figures:
    problems, results = folder / "problems.jsonl", folder / "results.jsonl"
    problems.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [*_COMMAND, "solve", "--file", str(problems), "--json"]
    start, peak = time.perf_counter(), 0
    with results.open("wb") as output, psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:  # sampled, since Linux counts this process's peak in its child's
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    elapsed = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    found = (json.loads(line)["answers"] for line in results.read_text().splitlines())
    same = sum(each == answers[text] for text, each in zip(texts, found, strict=True))
    return {"seconds": elapsed, "peak_megabytes": peak / 1e6, "same_answers": same}


def measure_scale(solve: Any, folder: str) -> Figures:
    """Shuffled, so that batches keep taking new shapes as they do in a real file."""
    figures: Figures = {}
    problems = texts_of("pen", folder)
    answers = {text: result["answers"] for text, result in zip(problems, solve(problems), strict=True)}
    for copies in (2, 20):
        texts = problems * copies
        random.Random(0).shuffle(texts)
        with tempfile.TemporaryDirectory() as scratch:
            found = _solve_file(texts, answers, Path(scratch))
        figures |= {f"{name}_{len(texts)}": value for name, value in found.items()}
    return figures


if __name__ == "__main__":
    measures = {name.removeprefix("measure_"): each for name, each in globals().items() if name.startswith("measure_")}
    shipped = pipeline("math-explain")
    shipped("A box holds 6 eggs. How many eggs are in 7 boxes?")
    for name in sys.argv[2:] or measures:
        print(name, {key: round(value, 2) for key, value in measures[name](shipped, sys.argv[1]).items()}, flush=True)
