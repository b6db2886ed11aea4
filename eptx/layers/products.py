"""Large float32 products by oneDNN on AMD's AVX-512 processors, where torch's default, MKL, is half as fast."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_FEWEST_MULTIPLICATIONS = 20_000_000  # below it, preparing a kernel for a new shape costs more than it saves
_ROW_STEP = 32  # oneDNN keeps a kernel for each shape, and a stream of new ones fragments memory


class OneDNNLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        is_plain = inputs.is_cpu and inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        is_large = inputs.numel() * self.out_features >= _FEWEST_MULTIPLICATIONS
        if is_plain and is_large and not torch.is_grad_enabled():  # the operator has no backward pass
            rows = inputs.flatten(0, -2)
            padded = F.pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
            outputs = torch.ops.mkldnn._linear_pointwise(padded, self.weight, self.bias, "none", [], "")
            return outputs[: len(rows)].view(*inputs.shape[:-1], -1)
        return super().forward(inputs)


def cpu_features() -> dict[str, Any]:
    """Empty on a torch that is too old to say."""
    return dict(getattr(torch.cpu, "get_capabilities", dict)())


def choose_products(model: nn.Module) -> None:
    cpu = cpu_features()
    if torch.backends.mkldnn.is_available() and cpu.get("avx512_f") and "AMD" in cpu["cpu_name"]:
        for each in model.modules():
            if type(each) is nn.Linear:
                each.__class__ = OneDNNLinear
