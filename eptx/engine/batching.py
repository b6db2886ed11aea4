"""Many texts through a model: limits first, then batches of like length, with the order kept."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import torch

from ..configuration_shared import SolverConfig
from ..modeling_shared import SolverModel
from ..processing_eptx import EPTXProcessor
from ..reading.quantities import read_problem, read_quantities
from ..reading.written_maths import read_written_maths
from ..records import Explanations, Prediction, Proposal, Reading, Tokens
from .backends import on_backend
from .limits import MAX_CHARACTERS, SURROGATE, refusal

BATCH_SIZE = 64
_MOST_CHARACTERS_READ = 4 * MAX_CHARACTERS  # a refused text still lists its numbers, unless that would take long


def _without_model(processor: EPTXProcessor, config: SolverConfig, text: str, is_explained: bool) -> Prediction:
    """Written maths needs no model, and a refused text gets none. Any other text's prediction is still empty."""
    if len(text) > MAX_CHARACTERS or SURROGATE.search(text):
        quantities = read_quantities(text) if len(text) <= _MOST_CHARACTERS_READ else []
        reading, maths = Reading(text, tuple(quantities), Tokens([], [], []), []), None
    else:
        problem = read_problem(text)
        reading, maths = processor.read(problem), None if is_explained else read_written_maths(problem)
    if not maths:
        return Prediction(reading, [], message=refusal(reading, config))
    asked = [math.inf if index in maths.asked else -math.inf for index in range(len(maths.names))]
    proposal = Proposal(maths.system, (), {"text": 0.0})
    return Prediction(
        replace(reading, doubts=()), [proposal], asked_logits=asked, names=maths.names, is_written_maths=True
    )


def _run_batches(
    generate: Callable[[list[int]], list[Prediction]], batches: list[list[int]], device: torch.device
) -> list[list[Prediction]]:
    """On a CPU two batches run at once, on half of torch's threads each: a search is too fine-grained to share out."""
    threads = torch.get_num_threads()
    if device.type != "cpu" or min(threads, len(batches)) < 2:
        return list(map(generate, batches))
    try:
        with ThreadPoolExecutor(2, initializer=torch.set_num_threads, initargs=(threads // 2,)) as workers:
            return list(workers.map(generate, batches))
    finally:
        torch.set_num_threads(threads)  # the workers' count had become the default for new threads


def predict(
    model: SolverModel,
    texts: Sequence[str],
    explanations: Sequence[Explanations | None] | None = None,
    batch_size: int = BATCH_SIZE,
    backend: str | None = None,
    **options: Any,
) -> list[Prediction]:
    processor = model.processor
    predictions = [
        _without_model(processor, model.config, text, is_explained=bool(explanations and explanations[row]))
        for row, text in enumerate(texts)
    ]
    readings = [each.reading for each in predictions]
    waiting = [row for row, each in enumerate(predictions) if not (each.message or each.is_written_maths)]
    order = sorted(waiting, key=lambda row: len(readings[row].offsets))
    # The longest go first, so that two workers end together.
    batches = [order[start : start + batch_size] for start in range(0, len(order), batch_size)][::-1]

    if batches:
        model = on_backend(model, backend)

    def generate(rows: list[int]) -> list[Prediction]:
        given = [explanations[row] for row in rows] if explanations else None
        return model.generate(**processor([readings[row] for row in rows]), explanations=given, **options)

    for rows, found in zip(batches, _run_batches(generate, batches, model.device), strict=True):
        for row, prediction in zip(rows, found, strict=True):
            predictions[row] = prediction
    return predictions
