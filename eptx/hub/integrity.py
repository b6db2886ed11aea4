"""A damaged folder is refused, in one line that names the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PreTrainedModel
from transformers.utils import PROCESSOR_NAME, cached_file

from ..processing_eptx import EPTXProcessor
from .files import TOKENIZER_NAMES

Place = str | os.PathLike[str]
_POINTER = b"version https://git-lfs"
_POINTER_BYTES = 1024


def _refuse_pointers(place: Place, pattern: str) -> None:
    for file in Path(place).glob(pattern):
        if file.stat().st_size < _POINTER_BYTES and file.read_bytes().startswith(_POINTER):
            raise OSError(f"{file} is only a Git LFS pointer: run `git lfs pull` there") from None


@contextmanager
def naming_damage(place: Place) -> Iterator[None]:
    try:
        yield
    except SafetensorError as error:
        _refuse_pointers(place, "*.safetensors")
        raise OSError(f"the weights of {place} are cut short or damaged: copy them again ({error})") from None


def check_weights(
    model: PreTrainedModel, report: dict[str, Any], place: Place, location: dict[str, Any], may_resize: bool
) -> None:
    """transformers fills what it can't load with random numbers, and such a model still answers confidently."""
    if report["mismatched_keys"] and not may_resize:
        name, stored, wanted = min(report["mismatched_keys"])
        raise ValueError(f"the weights of {place} don't fit the config: {name} is {list(stored)}, not {list(wanted)}")
    if report["missing_keys"]:
        # Parts that the caller's own settings add, to be trained, are no fault of the folder.
        with torch.device("meta"):
            as_stored = type(model)(type(model.config).from_pretrained(place, **location))
        if lost := report["missing_keys"] & as_stored.state_dict().keys():
            raise OSError(f"the weights of {place} lack {len(lost)} of the model's tensors, such as {min(lost)}")


def load_processor(place: Place, location: dict[str, Any]) -> EPTXProcessor | None:
    def has(name: str) -> bool:
        return bool(cached_file(place, name, _raise_exceptions_for_missing_entries=False, **location))

    if not has(PROCESSOR_NAME):
        return None
    # Without its files, transformers would make a tokenizer that knows no word.
    if absent := [name for name in TOKENIZER_NAMES if not has(name)]:
        raise OSError(f"{place} lacks its tokenizer: there is no {' and no '.join(absent)}")
    try:
        return EPTXProcessor.from_pretrained(place, trust_remote_code=False, **location)
    except Exception as error:  # the tokenizers library raises no narrower kind
        _refuse_pointers(place, "tokenizer*.json")
        raise OSError(f"the tokenizer or processor of {place} is damaged: {error}") from None
