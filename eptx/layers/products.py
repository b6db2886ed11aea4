"""Large float32 products by oneDNN on AMD's AVX-512 processors, where torch's default, MKL, is half as fast."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_FEWEST_MULTIPLICATIONS = 20_000_000  # below it, preparing a kernel for a new shape costs more than it saves
ROW_STEP = 32  # oneDNN keeps a kernel for each shape, and a stream of new ones fragments memory


class OneDNNLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        is_plain = inputs.is_cpu and inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        is_large = inputs.numel() * self.out_features >= _FEWEST_MULTIPLICATIONS
        if is_plain and is_large and not torch.is_grad_enabled():  # the operator has no backward pass
            rows = inputs.flatten(0, -2)
            spare = -len(rows) % ROW_STEP
            padded = F.pad(rows, (0, 0, 0, spare)) if spare else rows
            outputs = torch.ops.mkldnn._linear_pointwise(padded, self.weight, self.bias, "none", [], "")
            return outputs[: len(rows)].view(*inputs.shape[:-1], -1)
        return super().forward(inputs)


def choose_products(model: nn.Module) -> None:
    cpu = torch.cpu.get_capabilities()
    if torch.backends.mkldnn.is_available() and cpu.get("avx512_f") and "AMD" in cpu["cpu_name"]:
        for each in model.modules():
            if type(each) is nn.Linear:
                each.__class__ = OneDNNLinear
