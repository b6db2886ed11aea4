"""Speed on PEN dev, beside the alternatives. Run it on an otherwise idle machine.

python benchmarks/speed.py PEN_DIR [list one cold scale language_model training]
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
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
_ROUNDS = 5  # what is compared takes turns, since a shared machine's speed drifts
SHOTS = (
    ("A jar holds 14 marbles. Ola adds 9 more. How many are in the jar?", "14 + 9 = 23. The answer is 23."),
    ("56 chairs stand in 7 equal rows. How many chairs are in a row?", "56 / 7 = 8. The answer is 8."),
)


def in_turns(*measures: Callable[[], float]) -> list[float]:
    """The median of each."""
    rounds = [[measure() for measure in measures] for _ in range(_ROUNDS)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


def seconds_of(work: Callable[..., Any], *arguments: Any) -> Callable[[], float]:
    return lambda: timed(partial(work, *arguments))[0]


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
    ours, plain, by_length = in_turns(
        seconds_of(solve, texts), seconds_of(encode, texts), seconds_of(encode, sorted(texts, key=len))
    )
    return {"seconds": ours, "times_minilm": ours / plain, "times_minilm_sorted_by_length": ours / by_length}


def measure_one(solve: Any, problems: Sequence[Problem]) -> Figures:
    return {"median_ms": 1000 * statistics.median(timed(partial(solve, each.text))[0] for each in problems)}


def measure_cold(solve: Any, problems: Sequence[Problem]) -> Figures:
    run = partial(subprocess.run, capture_output=True, check=True)
    importing, solving = in_turns(
        seconds_of(run, [sys.executable, "-c", "from transformers import pipeline"]),
        seconds_of(run, [sys.executable, "-m", "eptx", "solve", problems[0].text]),
    )
    return {"import_pipeline_seconds": importing, "eptx_solve_seconds": solving, "extra": solving - importing}


def _solve_file(texts: list[str], answers: dict[str, Any], folder: Path) -> Figures:
    problems, results = folder / "problems.jsonl", folder / "results.jsonl"
    problems.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [sys.executable, "-m", "eptx", "solve", "--file", str(problems), "--json"]
    start, waited, peak = time.perf_counter(), 0.0, 0
    with results.open("wb") as output, psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:  # sampled, since Linux counts this process's peak in its child's
            peak = max(peak, process.memory_info().rss)
            waited = waited if results.stat().st_size else time.perf_counter() - start
            time.sleep(0.05)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    found = (json.loads(line)["answers"] for line in results.read_text().splitlines())
    same = sum(each == answers[text] for text, each in zip(texts, found, strict=True))
    return {"seconds": seconds, "first_result_seconds": waited, "peak_megabytes": peak / 1e6, "same_answers": same}


def measure_scale(solve: Any, problems: Sequence[Problem]) -> Figures:
    """Shuffled, so that batches keep taking new shapes as they do in a real file."""
    figures: Figures = {}
    answers = {each.text: result["answers"] for each, result in zip(problems, solve(texts_of(problems)), strict=True)}
    for copies in (10, 100):
        texts = texts_of(problems) * copies
        random.Random(0).shuffle(texts)
        with tempfile.TemporaryDirectory() as folder:
            found = _solve_file(texts, answers, Path(folder))
        figures |= {f"{name}_{len(texts)}": value for name, value in found.items()}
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
    seconds, peak = in_turns(seconds_of(steps), _matrix_rate)
    # The counter knows neither int8 products, which evaluation mode turns off, nor the CPU's fused attention.
    model.eval()
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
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
