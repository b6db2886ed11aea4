"""Gives the model that solving runs: the model itself, or a twin whose large layers are in ONNX Runtime."""

from copy import deepcopy
from weakref import WeakKeyDictionary

import torch
from torch import nn

from ..modeling_shared import SolverModel

_SMALLEST_SIDE = 128  # smaller layers give the logits, cost little, and stay in float32
# Beside the model and not in it, so that a twin is never pickled, copied or saved with it.
_TWINS: WeakKeyDictionary[SolverModel, tuple[object, SolverModel]] = WeakKeyDictionary()


def _large_layers(module: nn.Module) -> list[nn.Linear]:
    """Those that `module` consists of. A feed-forward block runs whole, since a search pays most for each call."""
    match list(module) if isinstance(module, nn.Sequential) else [module]:
        case [nn.Linear() as first, nn.GELU(), nn.Linear() as second]:
            layers = [first, second]
        case [nn.Linear() as only]:
            layers = [only]
        case _:
            return []
    return layers if all(min(each.weight.shape) >= _SMALLEST_SIDE for each in layers) else []


def _int8_twin(model: SolverModel) -> SolverModel:
    """It shares the config, the processor and the remaining weights."""
    from .onnx_layers import OnnxEncoder, OnnxLayers  # slow to import

    copies = {id(each): each for each in (model.config, model.processor, *model.parameters())}
    copies[id(model.encoder)] = OnnxEncoder(model.encoder)
    done = set(model.encoder.modules())
    for each in model.modules():
        layers = [] if each in done else _large_layers(each)
        if layers:
            copies[id(each)] = OnnxLayers(*layers)
            done.update(layers)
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
