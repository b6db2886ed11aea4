"""Gives each text to the shipped model that reads its script."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from ..answering.results import Result
from ..engine.limits import language_of
from ..hub.loading import SHIPPED
from .math_explain import MathExplainPipeline

_CHUNK = 512  # texts: enough for each pipeline to fill its batches


def _is_per_text(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


class PipelineByScript:
    """Called like the pipeline. `load` makes a pipeline from a shipped name, when a text first needs it."""

    def __init__(self, load: Callable[[str], MathExplainPipeline]) -> None:
        self._load = load
        self._loaded: dict[str, MathExplainPipeline] = {}
        self._loading = threading.Lock()

    def pipeline_for(self, text: str) -> MathExplainPipeline:
        """The English model takes what is in neither script: it reads bare sums, and says why it refuses the rest."""
        if not isinstance(text, str):
            raise TypeError(f"a problem is a string, not {type(text).__name__}")
        name = SHIPPED[language_of(text) or "en"]
        with self._loading:
            if name not in self._loaded:
                self._loaded[name] = self._load(name)
        return self._loaded[name]

    def _stream(self, texts: Iterable[str], options: dict[str, Any]) -> Iterator[Result]:
        per_text = [name for name, value in options.items() if _is_per_text(value)]
        rows = zip(texts, *(options[name] for name in per_text), strict=True)
        while chunk := list(islice(rows, _CHUNK)):
            places: dict[MathExplainPipeline, list[int]] = {}
            for place, (text, *_) in enumerate(chunk):
                places.setdefault(self.pipeline_for(text), []).append(place)
            results: dict[int, Result] = {}
            for pipeline, own in places.items():
                own_texts, *values = map(list, zip(*(chunk[place] for place in own), strict=True))
                own_options: dict[str, Any] = options | dict(zip(per_text, values, strict=True))
                found = pipeline(own_texts, **own_options)
                results.update(zip(own, found, strict=True))
            yield from (results[place] for place in range(len(chunk)))

    def __call__(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """With several texts, an option that is a list or an iterator has one entry for each text."""
        if isinstance(inputs, str):
            return self.pipeline_for(inputs)(inputs, **options)
        if isinstance(inputs, Mapping | bytes):
            raise TypeError("give one text, or a list of texts")
        results = self._stream(inputs, options)
        return results if isinstance(inputs, Iterator) else list(results)
