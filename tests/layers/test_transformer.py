import pytest
import torch

from eptx.layers.transformer import ThriftyDropout


@pytest.mark.parametrize("rate", [0.05, 0.5])
def test_dropout_drops_its_share_in_every_place_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    layer, inputs = ThriftyDropout(rate), torch.ones(20_001, 4)
    outputs = layer(inputs)
    assert (outputs == 0).float().mean(dim=0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert outputs.mean() == pytest.approx(1, abs=0.02)
    assert layer(torch.ones(3, 3)).shape == (3, 3)
    assert torch.equal(layer.eval()(inputs), inputs)
