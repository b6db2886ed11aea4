"""Which files of a folder are the model's own."""

import json
from pathlib import Path

from transformers.utils import CONFIG_NAME, PROCESSOR_NAME

from .card import CARD_NAME

TOKENIZER_NAMES = ("tokenizer.json", "tokenizer_config.json")
_MODULES = ("configuration_eptx", "configuration_nept", "modeling_eptx", "modeling_nept", "processing_eptx")


def weights_entries(folder: Path, variant: str | None = None) -> tuple[Path, Path]:
    """The file of whole weights and the index of sharded ones. A load takes the first that exists."""
    infix = f".{variant}" if variant else ""
    return folder / f"model{infix}.safetensors", folder / f"model.safetensors.index{infix}.json"


def weights_files(folder: Path, variant: str | None = None) -> list[Path]:
    whole, index = weights_entries(folder, variant)
    if whole.exists() or not index.exists():
        return [whole]
    shards = set(json.loads(index.read_bytes())["weight_map"].values())
    return [index, *(each for each in sorted(folder.glob("*.safetensors")) if each.name in shards)]


def model_files(folder: Path, variant: str | None = None) -> list[Path]:
    names = [CONFIG_NAME, PROCESSOR_NAME, CARD_NAME, *TOKENIZER_NAMES, *(f"{each}.py" for each in _MODULES)]
    return [folder / name for name in names if (folder / name).is_file()] + weights_files(folder, variant)
