"""A trained model, given a wider language or more heads to learn."""

from typing import Any

import torch

from ..modeling_shared import SolverModel

# Their order is that of the weights' rows.
_LISTS = ("operators", "constants", "decline_reasons", "explanation_vocabulary")


def _entries(value: str | list[Any] | None) -> list[Any]:
    return value.split() if isinstance(value, str) else value or []


def widened(model: SolverModel, settings: dict[str, Any]) -> SolverModel:
    """Keeps every weight that `model` has. Rows for new entries, and new layers, start fresh."""
    stored = model.config.to_dict()
    for name in _LISTS:
        old = _entries(stored.get(name))
        if name in settings and _entries(settings[name])[: len(old)] != old:
            raise ValueError(f"config.{name} must begin with the starting model's entries, in their order")
    if "operators" in settings:
        settings = settings | model.token_settings(model.processor.tokenizer, stored | settings)
    wider = type(model)(model.config_class(**stored | settings))
    wider.processor = model.processor
    fresh = wider.state_dict()
    with torch.no_grad():
        for name, tensor in model.state_dict().items():
            if name not in fresh:  # of a head that the settings drop
                continue
            if fresh[name].shape[1:] != tensor.shape[1:] or len(fresh[name]) < len(tensor):
                raise ValueError(f"the recipe's config changes the shape of {name}, so it can't start from this model")
            fresh[name][: len(tensor)] = tensor
    return wider.eval()
