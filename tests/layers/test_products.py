import pytest
import torch
from torch.nn import functional as F

from eptx.layers.products import OneDNNLinear

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this build of torch has no oneDNN")


@pytest.mark.parametrize("bias", [True, False])
def test_a_large_product_equals_the_plain_one_and_keeps_its_gradient(bias):
    torch.manual_seed(0)
    layer, inputs = OneDNNLinear(384, 384, bias), torch.randn(60, 5, 400)[..., :384].transpose(0, 1)
    with torch.no_grad():
        torch.testing.assert_close(layer(inputs), F.linear(inputs, layer.weight, layer.bias), atol=1e-4, rtol=0)
    layer(inputs).sum().backward()
    torch.testing.assert_close(layer.weight.grad[0], inputs.sum(dim=(0, 1)), atol=1e-3, rtol=0)
