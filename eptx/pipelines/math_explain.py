"""pipeline("math-explain")"""

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from numbers import Integral
from typing import Any

import torch
from transformers import Pipeline

from ..answering.results import Result, to_result
from ..answering.verdict import judge
from ..engine.batching import BATCH_SIZE, predict
from ..engine.forking import use_one_thread_after_forks
from ..engine.limits import MAX_CHARACTERS
from ..modeling_shared import SolverModel
from ..reading.quantities import read_quantities
from ..records import Explanations, Prediction

Phrases = Mapping[str, Sequence[str | None]]
_Problem = tuple[str, Phrases | None, str | None]  # a text, its explanations and someone's working
_BATCHES_SORTED_TOGETHER = 8
_MISSING = object()


def _composed(text: str) -> str:
    """Some systems store 가 and é as several characters each."""
    return unicodedata.normalize("NFC", text) if len(text) <= MAX_CHARACTERS else text


def _restore_spans(result: Result, text: str) -> Result:
    if _composed(text) != text:
        for number in result["numbers"]:
            for key in ("start", "end"):
                number[key] = (
                    bisect_right(range(len(text) + 1), number[key], key=lambda i: len(_composed(text[:i]))) - 1
                )
            number["text"] = text[number["start"] : number["end"]]
    return result


def _paired(problems: Iterable[Any], values: Iterable[Any] | None, name: str) -> Iterator[tuple[Any, Any]]:
    if values is None:
        yield from ((each, None) for each in problems)
        return
    for problem, value in zip_longest(problems, values, fillvalue=_MISSING):
        if problem is _MISSING or value is _MISSING:
            raise ValueError(f"`{name}` must have one entry for each text")
        yield problem, value


def _checked_work(work: object) -> str | None:
    if not isinstance(work, str | None):
        raise TypeError(f"a working is one string with a line for each step, not {type(work).__name__}")
    return work and _composed(work)


def _checked_top_k(top_k: object) -> int:
    if not isinstance(top_k, Integral) or int(top_k) < 1:
        raise ValueError("top_k must be a whole number, at least 1")
    return int(top_k)


class MathExplainPipeline(Pipeline):
    """Solves math word problems. docs/reference.md describes the result."""

    model: SolverModel
    # The model brings its own processor.
    _load_processor = _load_tokenizer = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, model: SolverModel, backend: str | None = None, top_k: int | None = None, **kwargs: Any) -> None:
        if not isinstance(model, SolverModel):
            raise ValueError(f"math-explain needs an EPT-X or N-EPT model, not {type(model).__name__}")
        model.config.check_backend(backend or model.config.backend)
        self.backend = backend
        self.top_k = None if top_k is None else _checked_top_k(top_k)
        use_one_thread_after_forks()
        if kwargs.get("processor"):
            model.processor = kwargs["processor"]
        if kwargs.get("device") is None and not getattr(model, "hf_device_map", None):
            # transformers would also pick MPS and others, on which nobody has tried the models.
            kwargs["device"] = "cuda" if model.device.type == "cpu" and torch.cuda.is_available() else model.device
        super().__init__(model.eval(), **kwargs | {"processor": model.processor})

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if parameters:
            raise TypeError(f"math-explain takes no argument {min(parameters)!r} here")
        return {}, {}, {}

    def _checked(self, text: str, phrases: Phrases) -> Explanations:
        if not isinstance(phrases, Mapping) or set(phrases) != {"numbers", "unknowns"}:
            raise ValueError('explanations must be {"numbers": [phrase or None, ...], "unknowns": [phrase, ...]}')
        for key, group in phrases.items():
            if not isinstance(group, list | tuple) or not all(isinstance(each, str | None) for each in group):
                raise ValueError(f'explanations["{key}"] must be a list of phrases')
            if sum(len(each or "") for each in group) > MAX_CHARACTERS:
                raise ValueError(f'explanations["{key}"] may have {MAX_CHARACTERS} characters in all')
        numbers = tuple((each or "").strip() or None for each in phrases["numbers"])
        unknowns = tuple((each or "").strip() for each in phrases["unknowns"])
        found, config = [each.text for each in read_quantities(text)], self.model.config
        if len(numbers) != len(found):
            raise ValueError(
                f"the text has {len(found)} numbers ({', '.join(found)}), but {len(numbers)} are explained"
            )
        if not all(unknowns) or not int(not config.noun_operators) <= len(unknowns) <= config.max_unknowns:
            raise ValueError(f"each unknown needs a phrase, and there may be 1 to {config.max_unknowns}")
        return Explanations(numbers, unknowns)

    def preprocess(self, input_: Any, **unused: Any) -> tuple[str, Explanations | None]:
        text, phrases = input_
        if not isinstance(text, str):
            raise TypeError(f"a problem is a string, not {type(text).__name__}")
        text = _composed(text)
        # A text past the limit is refused unread, whatever comes with it.
        return text, None if phrases is None or len(text) > MAX_CHARACTERS else self._checked(text, phrases)

    def _forward(self, input_tensors: Any, **options: Any) -> list[Prediction]:
        texts, explanations = zip(*input_tensors, strict=True)
        with self.device_placement():
            return predict(self.model, texts, explanations, backend=self.backend, **options)

    def postprocess(self, model_outputs: Any, **options: Any) -> Result:
        return to_result(judge(model_outputs, self.model.config), **options)

    def _stream(self, problems: Iterator[_Problem], batch_size: int, top_k: int | None) -> Iterator[Result]:
        while chunk := list(islice(problems, batch_size * _BATCHES_SORTED_TOGETHER)):
            works = [_checked_work(work) for _, _, work in chunk]
            inputs = [self.preprocess((text, phrases)) for text, phrases, _ in chunk]
            predictions = self._forward(inputs, batch_size=batch_size)
            for (text, phrases, _), work, prediction in zip(chunk, works, predictions, strict=True):
                result = self.postprocess(prediction, as_typed=phrases is not None, work=work, top_k=top_k)
                yield _restore_spans(result, text)

    def __call__(
        self,
        inputs: str | Iterable[str],
        *,
        explanations: Phrases | Iterable[Phrases | None] | None = None,
        work: str | Iterable[str | None] | None = None,
        top_k: int | None = None,
        batch_size: int | None = None,
    ) -> Any:
        """A result for a text, a list for a collection of texts, and a stream for an iterator."""
        size = next(each for each in (batch_size, self._batch_size, BATCH_SIZE) if each is not None)
        if size < 1:
            raise ValueError("batch_size must be at least 1")
        top_k = self.top_k if top_k is None else _checked_top_k(top_k)
        if isinstance(inputs, str):
            return self([inputs], explanations=[explanations], work=[work], top_k=top_k)[0]  # type: ignore[list-item]
        if isinstance(inputs, Mapping | bytes) or isinstance(explanations, Mapping):
            raise TypeError("give one text with its explanations, or a list of texts with a list of explanations")
        if isinstance(work, str):
            raise TypeError("give one text with its work, or a list of texts with a list of workings")
        problems = _paired(_paired(inputs, explanations, "explanations"), work, "work")
        results = self._stream(((text, phrases, own) for (text, phrases), own in problems), size, top_k)
        return results if isinstance(inputs, Iterator) else list(results)

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        # Pipeline's own save would record a path of this machine, and make every load ask for remote code.
        self.model.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        return self.model.push_to_hub(repo_id, **options)
