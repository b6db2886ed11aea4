"""Speed on PEN dev, beside the alternatives. Run it on an otherwise idle machine.

python benchmarks/speed.py PEN_DIR [list one plain cold scale language_model training]
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch
from plain_baseline import plain_answers
from torch.utils.flop_counter import FlopCounterMode
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer, pipeline

from eptx.datasets_scripts import Problem, load_problems
from eptx.layers.products import OneDNNLinear
from eptx.metrics.answers import matches
from eptx.training.batches import Batches
from eptx.training.build import economise
from eptx.training.recipe import load_recipe

Figures = dict[str, float]
ENCODER, LANGUAGE_MODEL = "sentence-transformers/all-MiniLM-L6-v2", "HuggingFaceTB/SmolLM2-135M-Instruct"
SHOTS = (
    ("A jar holds 14 marbles. Ola adds 9 more. How many are in the jar?", "14 + 9 = 23. The answer is 23."),
    ("56 chairs stand in 7 equal rows. How many chairs are in a row?", "56 / 7 = 8. The answer is 8."),
)


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def texts_of(problems: Sequence[Problem]) -> list[str]:
    return [each.text for each in problems]


@torch.no_grad()
def measure_list(solve: Any, problems: Sequence[Problem]) -> Figures:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)

    def encode(texts: list[str]) -> None:
        for start in range(0, len(texts), 32):
            encoder(**tokenizer(texts[start : start + 32], padding=True, return_tensors="pt"))

    texts = texts_of(problems)
    ours, _ = timed(lambda: solve(texts), 3)
    plain, by_length = (timed(lambda order=order: encode(order), 3)[0] for order in (texts, sorted(texts, key=len)))  # type: ignore[misc]
    return {"seconds": ours, "times_minilm": ours / plain, "times_minilm_sorted_by_length": ours / by_length}


def measure_one(solve: Any, problems: Sequence[Problem]) -> Figures:
    return {"median_ms": 1000 * statistics.median(timed(lambda t=t: solve(t))[0] for t in texts_of(problems[::5]))}  # type: ignore[misc]


def measure_plain(solve: Any, problems: Sequence[Problem]) -> Figures:
    texts = texts_of(problems)
    ours, results = timed(lambda: solve(texts), 3)
    plain, answers = timed(lambda: [plain_answers(solve.model, text) for text in texts])
    same = sum(each["answers"] == other for each, other in zip(results, answers, strict=True))
    return {"problems": len(texts), "same_answers": same, "times_faster": plain / ours}


def _run(*arguments: str) -> tuple[float, float]:
    """A fresh Python's seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def measure_cold(solve: Any, problems: Sequence[Problem]) -> Figures:
    commands = ("-c", "from transformers import pipeline"), ("-m", "eptx", "solve", problems[0].text)
    runs = [[_run(*command)[0] for command in commands] for _ in range(5)]
    importing, solving = map(statistics.median, zip(*runs, strict=True))
    return {"import_pipeline_seconds": importing, "eptx_solve_seconds": solving, "extra": solving - importing}


def measure_scale(solve: Any, problems: Sequence[Problem]) -> Figures:
    """Repeats the shortest fifth of the problems, to finish in half an hour."""
    lines = [json.dumps({"text": text}) + "\n" for text in sorted(texts_of(problems), key=len)[: len(problems) // 5]]
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "problems.jsonl")
        for count in (3650, 36500):
            path.write_text("".join(islice(cycle(lines), count)))
            seconds, megabytes = _run("-m", "eptx", "solve", "--file", str(path), "--json")
            figures |= {f"seconds_{count}": seconds, f"megabytes_{count}": megabytes}
    return figures


@torch.no_grad()
def measure_language_model(solve: Any, problems: Sequence[Problem]) -> Figures:
    """Two worked examples in its chat format, greedy, in batches of like length. Its last number is its answer."""
    sample = sorted(problems[::11][:32], key=lambda each: len(each.text))
    tokenizer = AutoTokenizer.from_pretrained(LANGUAGE_MODEL, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, dtype=torch.float32)
    opening = [{"role": "system", "content": 'Solve the problem briefly. End with "The answer is" and a number.'}]
    opening += [
        {"role": role, "content": text}
        for shot in SHOTS
        for role, text in zip(("user", "assistant"), shot, strict=True)
    ]

    def ask(texts: list[str]) -> list[str]:
        chats = [[*opening, {"role": "user", "content": text}] for text in texts]
        inputs = tokenizer.apply_chat_template(chats, add_generation_prompt=True, padding=True, return_tensors="pt")
        output = model.generate(**inputs, max_new_tokens=96, do_sample=False)
        return tokenizer.batch_decode(output[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    def score(answers: Sequence[Sequence[Any]]) -> float:
        """Lenient alike to both: the last value given may be that of any unknown."""
        pairs = zip(sample, answers, strict=True)
        return 100 * statistics.fmean(
            any(matches(given[-1:], [value], tolerance=0.01) for root in each.roots for value in root)
            for each, given in pairs
        )

    texts = texts_of(sample)
    theirs, replies = timed(lambda: ask(texts[:16]) + ask(texts[16:]))
    ours, results = timed(lambda: solve(texts), 3)
    numbers = [list(map(Fraction, re.findall(r"-?\d+(?:\.\d+)?", reply.replace(",", "")))) for reply in replies]
    return {
        "times_faster": theirs / ours,
        "its_accuracy": score(numbers),
        "our_accuracy": score([each["answers"] for each in results]),
    }


@torch.no_grad()
def _matrix_rate() -> float:
    """The better of MKL's and oneDNN's, in float32 operations a second."""
    inputs = torch.randn(2048, 2048)
    layers = torch.nn.Linear(2048, 2048), OneDNNLinear(2048, 2048)
    return 2 * 2048**3 / min(timed(partial(layer, inputs), 9)[0] for layer in layers)


def measure_training(solve: Any, problems: Sequence[Problem]) -> Figures:
    """Useful work is the matrix products of the same problems taken one at a time, so with no padding."""
    recipe = load_recipe(
        Path(__file__).parent.parent / "recipes/eptx-small-en.yaml", ["train=[{name: pen}]", "epochs=1"]
    )
    model = pipeline("math-explain").model.train()
    economise(model, recipe)
    data = Batches([[each for each in problems if each.aligned]], model, recipe, seed=1)
    batches = [data[index] for index in range(8)]
    optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], lr=0.0, fused=True)

    def steps() -> None:
        for batch in batches:
            model(**batch).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 10.0)
            optimizer.step()
            optimizer.zero_grad()

    steps()  # compiles
    seconds, _ = timed(steps, 3)
    peak = _matrix_rate()
    model.eval().config.pack_sequences = False  # the counter knows only float products
    with FlopCounterMode(display=False) as counter:
        for batch in batches:
            for reading, label in zip(batch["readings"], batch["labels"], strict=True):
                model(**model.processor([reading], [label])).loss.backward()
    useful = counter.get_total_flops() / seconds
    return {"useful_gflops": useful / 1e9, "matrix_gflops": peak / 1e9, "share": useful / peak}


if __name__ == "__main__":
    measures = {name.removeprefix("measure_"): each for name, each in globals().items() if name.startswith("measure_")}
    dev, shipped = load_problems("pen", "dev", sys.argv[1]), pipeline("math-explain")
    shipped(texts_of(dev[:8]))
    for name in sys.argv[2:] or measures:
        print(name, {key: round(value, 2) for key, value in measures[name](shipped, dev).items()}, flush=True)
