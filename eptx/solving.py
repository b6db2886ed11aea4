"""Many texts through a model: limits first, then batches of like length, with the order kept."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

from .algebra.quantities import MAX_DIGITS, read_quantities
from .configuration_shared import SolverConfig
from .explanations import Explanations
from .layers.inputs import Reading, Tokens
from .loading import SHIPPED
from .modeling_shared import SolverModel
from .prediction import Prediction
from .processing_eptx import EPTXProcessor

MAX_CHARACTERS = 4000
BATCH_SIZE = 64
_SCRIPTS = {"LATIN": "en", "HANGUL": "ko"}
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LANGUAGES = {"en": "English", "ko": "Korean"}


def _language_fault(text: str, language: str) -> str | None:
    scripts = Counter(
        unicodedata.name(letter, "?").split()[0] for letter in unicodedata.normalize("NFKC", text) if letter.isalpha()
    )
    # A syllable or an ideograph says about as much as three letters.
    script = max(scripts, key=lambda name: scripts[name] * (3 if name in ("HANGUL", "CJK") else 1), default=None)
    if script is None or _SCRIPTS.get(script) == language:
        return None
    if script not in _SCRIPTS:
        return f"the text is in a script ({script.title()}) that neither the English nor the Korean model reads"
    other = _SCRIPTS[script]
    return (
        f"this model reads {_LANGUAGES.get(language, language)}; for {_LANGUAGES[other]} use the model {SHIPPED[other]}"
    )


def refusal(reading: Reading, config: SolverConfig) -> str | None:
    """Why the model must not be given this text, if it mustn't."""
    text = reading.text
    if len(text) > MAX_CHARACTERS:
        return f"the text is too long: {len(text)} characters, and the limit is {MAX_CHARACTERS}"
    if _SURROGATE.search(text):
        return "the text holds bytes that are not Unicode characters"
    if not any(map(str.isalnum, text)):
        return "the text is empty: it has no words or numbers"
    if config.language and (fault := _language_fault(text, config.language)):
        return fault
    if len(reading.tokens.ids) > config.max_text_tokens:
        return f"the text is too long: {len(reading.tokens.ids)} tokens, and the limit is {config.max_text_tokens}"
    if len(reading.quantities) > config.max_numbers:
        return f"the text has too many numbers: {len(reading.quantities)}, and the limit is {config.max_numbers}"
    if re.search(rf"\d{{{MAX_DIGITS + 1}}}", text):
        return f"a number is too long: the limit is {MAX_DIGITS} digits"
    if not reading.quantities and not config.noun_operators:
        return "the text has no numbers"
    return None


def _read(processor: EPTXProcessor, text: str) -> Reading:
    if len(text) > MAX_CHARACTERS or _SURROGATE.search(text):
        return Reading(text, tuple(read_quantities(text)), Tokens([], [], []), [])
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
