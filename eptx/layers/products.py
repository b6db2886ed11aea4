"""When to use oneDNN on a CPU, and when not to.

On AMD's AVX-512 processors its large float32 products are twice as fast as torch's default, MKL. But it keeps a kernel
for each shape, and a stream of new shapes makes the heap grow over a long file.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_FEWEST_MULTIPLICATIONS = 20_000_000  # below it, preparing a kernel for a new shape costs more than it saves


def spare_rows(rows: int) -> int:
    """How many to add to reach one of few sizes: four for each doubling, and at least 32 apart."""
    return -rows % 2 ** max(rows.bit_length() - 3, 5)


class OneDNNLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        is_plain = inputs.is_cpu and inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        is_large = inputs.numel() * self.out_features >= _FEWEST_MULTIPLICATIONS
        if is_plain and is_large and not torch.is_grad_enabled():  # the operator has no backward pass
            rows = inputs.flatten(0, -2)
            padded = F.pad(rows, (0, 0, 0, spare)) if (spare := spare_rows(len(rows))) else rows
            outputs = torch.ops.mkldnn._linear_pointwise(padded, self.weight, self.bias, "none", [], "")
            return outputs[: len(rows)].view(*inputs.shape[:-1], -1)
        return super().forward(inputs)


class NativeGELU(nn.GELU):
    """For a search, whose shapes keep changing: torch hands only contiguous inputs to oneDNN."""

    def forward(self, inputs: Tensor) -> Tensor:
        return F.gelu(inputs) if self.training else F.gelu(inputs.transpose(0, -1)).transpose(0, -1)


def choose_products(model: nn.Module) -> None:
    cpu = torch.cpu.get_capabilities()
    if torch.backends.mkldnn.is_available() and cpu.get("avx512_f") and "AMD" in cpu["cpu_name"]:
        for each in model.modules():
            if type(each) is nn.Linear:
                each.__class__ = OneDNNLinear
