"""The English model against a language model in llama.cpp, on 100 GSM8K dev problems and the same cores.

    python benchmarks/language_model.py DATA_DIR MODEL.gguf

It needs `llama-server` on PATH. The language model decodes greedily, several problems at once, and its last number
counts as its answer.
"""

import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from urllib.request import ProxyHandler, Request, build_opener

import torch
from transformers import pipeline

from eptx.datasets_scripts import Problem, load_problems
from eptx.metrics.answers import matches

_AT_ONCE = 8
_MOST_TOKENS = 256
_open = build_opener(ProxyHandler({})).open  # the server is on this machine


@contextmanager
def serving(model: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {"-m": model, "--port": port, "-t": torch.get_num_threads(), "-np": _AT_ONCE, "-c": 640 * _AT_ONCE}
    command = ["llama-server", *(str(word) for pair in options.items() for word in pair)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), _open(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def ask(address: str, text: str) -> list[str]:
    prompt = f"{text}\nSolve it step by step, briefly, and end with the answer."
    body = {"messages": [{"role": "user", "content": prompt}], "temperature": 0, "max_tokens": _MOST_TOKENS}
    with _open(Request(f"{address}/v1/chat/completions", json.dumps(body).encode())) as response:
        reply = json.load(response)["choices"][0]["message"]["content"]
    return re.findall(r"-?\d+(?:\.\d+)?", reply.replace(",", ""))[-1:]


def report(name: str, problems: Sequence[Problem], solve_all: Callable[[list[str]], list[list[str]]]) -> None:
    start = time.perf_counter()
    answers = solve_all([each.text for each in problems])
    rate = len(problems) / (time.perf_counter() - start)
    right = sum(matches(given, each.roots[0], "asked") for given, each in zip(answers, problems, strict=True))
    print(f"{name}: {rate:.2f} problems a second, {right} of {len(problems)} right", flush=True)


if __name__ == "__main__":
    sample, solve = load_problems("gsm8k", "dev", sys.argv[1])[::5], pipeline("math-explain")
    solve("A box holds 6 eggs. How many eggs are in 7 boxes?")
    report("eptx-small-en", sample, lambda texts: [each["answers"] for each in solve(texts)])
    with serving(sys.argv[2]) as url, ThreadPoolExecutor(_AT_ONCE) as workers:
        report("the language model", sample, lambda texts: list(workers.map(partial(ask, url), texts)))
