import pytest
import torch
from support import ROOT

from eptx.training.arguments import mixed_precision, training_arguments
from eptx.training.recipe import load_recipe

RECIPE = ROOT / "recipes/finetune.yaml"


@pytest.mark.parametrize(
    ("in_hardware", "overrides", "expected"),
    [
        (True, [], ["bf16"]),
        (False, [], ["fp16"]),
        (True, ["trainer.fp16=true"], ["fp16"]),
        (False, ["trainer.bf16=true"], ["bf16"]),
        (True, ["trainer.bf16=false"], []),
    ],
)
def test_a_gpu_gets_one_kind_of_mixed_precision(monkeypatch, in_hardware, overrides, expected):
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: in_hardware or including_emulation
    )
    chosen = mixed_precision(load_recipe(RECIPE, overrides), has_gpu=True)
    assert [name for name, is_on in chosen.items() if is_on] == expected


def test_a_process_that_sees_two_gpus_takes_one_batch_a_step():
    arguments = training_arguments(load_recipe(RECIPE))
    arguments._n_gpu = 2  # what TrainingArguments counts on such a machine
    assert (arguments.n_gpu, arguments.train_batch_size) == (1, 1)
