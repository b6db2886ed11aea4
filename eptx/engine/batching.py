"""Many texts through a model: limits first, then batches of like length, with the order kept."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

from ..modeling_shared import SolverModel
from ..processing_eptx import EPTXProcessor
from ..reading.quantities import read_quantities
from ..records import Explanations, Prediction, Reading, Tokens
from .limits import MAX_CHARACTERS, SURROGATE, refusal

BATCH_SIZE = 64
_MOST_CHARACTERS_READ = 4 * MAX_CHARACTERS  # a refused text still lists its numbers, unless that would take long


def _read(processor: EPTXProcessor, text: str) -> Reading:
    if len(text) > MAX_CHARACTERS or SURROGATE.search(text):
        quantities = read_quantities(text) if len(text) <= _MOST_CHARACTERS_READ else []
        return Reading(text, tuple(quantities), Tokens([], [], []), [])
    return processor.read(text)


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
    **options: Any,
) -> list[Prediction]:
    processor = model.processor
    readings = [_read(processor, text) for text in texts]
    predictions = [Prediction(reading, [], message=refusal(reading, model.config)) for reading in readings]
    order = sorted(
        (row for row, each in enumerate(predictions) if not each.message), key=lambda row: len(readings[row].offsets)
    )
    # The longest go first, so that two workers end together.
    batches = [order[start : start + batch_size] for start in range(0, len(order), batch_size)][::-1]

    def generate(rows: list[int]) -> list[Prediction]:
        given = [explanations[row] for row in rows] if explanations else None
        return model.generate(**processor([readings[row] for row in rows]), explanations=given, **options)

    for rows, found in zip(batches, _run_batches(generate, batches, model.device), strict=True):
        for row, prediction in zip(rows, found, strict=True):
            predictions[row] = prediction
    return predictions
