import copy

import pytest
import torch
from support import tiny_model
from torch import nn

from eptx.training.build import economise
from eptx.training.int8 import Int8Linear, train_in_int8
from eptx.training.recipe import Recipe


def networks():
    torch.manual_seed(0)
    exact = nn.Sequential(nn.Linear(256, 320), nn.GELU(), nn.Linear(320, 256))
    rounded = copy.deepcopy(exact)
    train_in_int8(rounded)
    return exact, rounded


@torch.compiler.set_stance("force_eager")
def test_outputs_and_gradients_are_within_a_few_percent():
    both = networks()
    # Tokens differ greatly in how much gradient they get, and padding gets none.
    inputs, gradient = torch.randn(4, 80, 256), torch.randn(4, 80, 256) * torch.randn(4, 80, 1).relu() ** 3
    found = []
    for network in both:
        fed = inputs.clone().requires_grad_()
        outputs = network(fed)
        outputs.backward(gradient)
        found.append([outputs, fed.grad, *(each.grad for each in network.parameters())])
    errors = [(ours - exact).norm() / exact.norm() for exact, ours in zip(*found, strict=True)]
    assert errors[0] > 0 and max(errors) < 0.05


def test_evaluation_and_saved_names_are_unchanged():
    exact, rounded = networks()
    inputs = torch.randn(300, 256)
    assert rounded.eval()(inputs).equal(exact(inputs))
    assert rounded.state_dict().keys() == exact.state_dict().keys()


@pytest.mark.parametrize("has_vnni", [True, False])
def test_only_a_cpu_that_gains_by_it_rounds(has_vnni, monkeypatch, caplog):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_vnni": has_vnni})
    model = tiny_model()
    model.large = nn.Linear(256, 256)
    economise(model, Recipe(start_from="any", train=[{"name": "pen"}], epochs=1, int8_products=True, output_dir="any"))
    assert isinstance(model.large, Int8Linear) == has_vnni
    assert ("int8_products is ignored" in caplog.text) != has_vnni
