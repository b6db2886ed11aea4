"""Large matrix products in int8 during training, which a CPU with VNNI does three times as fast as float32.

Weights, gradients and all else stay float32, and so does evaluation. The rounding pays only if it is compiled.
"""

from typing import Any

import torch
from torch import Tensor, nn

_SMALLEST_SIDE = 256  # below it, rounding costs more than it saves


def _rounded(matrix: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """int8 values, and a scale that is shared along `dim`."""
    scale = matrix.abs().amax(dim, keepdim=True).clamp(min=1e-20) / 127
    return (matrix * (1 / scale)).round().to(torch.int8), scale


@torch.compile(dynamic=True)
def _forward(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    (inputs, row_scale), (weight, column_scale) = _rounded(inputs, 1), _rounded(weight, 1)
    return torch._int_mm(inputs, weight.T) * row_scale * column_scale.T + bias


@torch.compile(dynamic=True)
def _backward(gradient: Tensor, inputs: Tensor, weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    rounded, row_scale = _rounded(gradient, 1)
    # Moving the gradient's scales onto the inputs lets one rounding of it serve both products.
    (weight, weight_scale), (inputs, input_scale) = _rounded(weight, 0), _rounded(inputs * row_scale, 0)
    return (
        torch._int_mm(rounded, weight) * row_scale * weight_scale,
        torch._int_mm(rounded.T, inputs) * input_scale,
        gradient.sum(dim=0),
    )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(inputs, weight)
        return _forward(inputs.detach(), weight.detach(), bias.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return _backward(gradient.contiguous(), *(each.detach() for each in context.saved_tensors))


class Int8Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and inputs.is_cpu and inputs.shape[:-1].numel() >= _SMALLEST_SIDE):
            return super().forward(inputs)
        return _Product.apply(inputs.flatten(0, -2).contiguous(), self.weight, self.bias).view(*inputs.shape[:-1], -1)


def train_in_int8(module: nn.Module) -> None:
    for each in module.modules():
        if isinstance(each, nn.Linear) and each.bias is not None and min(each.weight.shape) >= _SMALLEST_SIDE:
            each.__class__ = Int8Linear
