"""Gives the model that solving runs: the model itself, or a twin whose large layers are in ONNX Runtime."""

from copy import deepcopy
from weakref import WeakKeyDictionary

import torch
from torch import nn

from ..modeling_shared import SolverModel

_SMALLEST_SIDE = 128  # smaller layers give the logits, cost little, and stay in float32
# Beside the model and not in it, so that a twin is never pickled, copied or saved with it.
_TWINS: WeakKeyDictionary[SolverModel, tuple[object, SolverModel]] = WeakKeyDictionary()


def _int8_twin(model: SolverModel) -> SolverModel:
    """It shares the config, the processor and the remaining weights."""
    from .onnx_layers import OnnxEncoder, OnnxLinear  # slow to import

    copies = {id(each): each for each in (model.config, model.processor, *model.parameters())}
    copies[id(model.encoder)] = OnnxEncoder(model.encoder)
    in_encoder = set(model.encoder.modules())
    for each in model.modules():
        if isinstance(each, nn.Linear) and each not in in_encoder and min(each.weight.shape) >= _SMALLEST_SIDE:
            copies[id(each)] = OnnxLinear(each)
    return deepcopy(model, copies).eval()


def on_backend(model: SolverModel, backend: str | None = None) -> SolverModel:
    """Accelerators and half precision always use plain PyTorch."""
    if (backend or model.config.backend) == "torch" or model.device.type != "cpu" or model.dtype != torch.float32:
        return model
    # A tensor counts its changes in place, so a model that has trained on is rounded anew.
    state = id(model.config), id(model.processor), [(each.data_ptr(), each._version) for each in model.parameters()]
    if model not in _TWINS or _TWINS[model][0] != state:
        _TWINS[model] = state, _int8_twin(model)
    return _TWINS[model][1]
