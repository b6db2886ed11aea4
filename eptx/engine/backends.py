"""Chooses what runs a model's encoder."""

from weakref import WeakKeyDictionary

import torch

from ..modeling_shared import EncoderRunner, SolverModel

# Beside the model and not in it, so that it is never pickled, copied or saved with it.
_BUILT: WeakKeyDictionary[SolverModel, tuple[list[tuple[int, int]], EncoderRunner]] = WeakKeyDictionary()


def encoder_runner(model: SolverModel, backend: str | None = None) -> EncoderRunner | None:
    """None is plain PyTorch, which accelerators and half precision always use."""
    if (backend or model.config.backend) == "torch" or model.device.type != "cpu" or model.dtype != torch.float32:
        return None
    # A tensor counts its changes in place, so a model that has trained on is rounded anew.
    state = [(each.data_ptr(), each._version) for each in model.encoder.parameters()]
    if model not in _BUILT or _BUILT[model][0] != state:
        from .onnx_encoder import OnnxEncoder  # slow to import

        _BUILT[model] = state, OnnxEncoder(model.encoder)
    return _BUILT[model][1]
