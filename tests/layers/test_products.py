import pytest
import torch
from torch.nn import functional as F

from eptx.layers.products import NativeGELU, OneDNNLinear, spare_rows

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this build of torch has no oneDNN")


@pytest.mark.parametrize("bias", [True, False])
def test_a_large_product_equals_the_plain_one_and_keeps_its_gradient(bias):
    torch.manual_seed(0)
    layer, inputs = OneDNNLinear(384, 384, bias), torch.randn(60, 5, 400)[..., :384].transpose(0, 1)
    with torch.no_grad():
        torch.testing.assert_close(layer(inputs), F.linear(inputs, layer.weight, layer.bias), atol=1e-4, rtol=0)
    layer(inputs).sum().backward()
    torch.testing.assert_close(layer.weight.grad[0], inputs.sum(dim=(0, 1)), atol=1e-3, rtol=0)


def test_rows_take_few_sizes_with_little_waste():
    assert len({rows + spare_rows(rows) for rows in range(1, 8192)}) < 32
    assert all(0 <= spare_rows(rows) < max(32, rows / 4) for rows in range(1, 8192))


def test_the_native_gelu_is_gelu_and_keeps_the_layout():
    inputs = torch.randn(6, 2, 40)
    outputs = NativeGELU().eval()(inputs)
    torch.testing.assert_close(outputs, F.gelu(inputs))
    assert outputs.is_contiguous()
