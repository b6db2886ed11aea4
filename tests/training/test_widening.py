import pytest
import torch
from support import TEXTS, WIDE
from transformers import pipeline

from eptx.training.widening import widened


def test_a_wider_model_keeps_what_it_knew(trained):
    torch.manual_seed(0)
    wider = widened(trained, {"operators": WIDE["operators"], "constants": f"{trained.config.constants} 365"})
    assert len(wider.expression_decoder.operator_head.weight) == 21
    assert [each["answers"] for each in pipeline("math-explain", model=wider)(TEXTS)] == [[7], [48], [9], ["Bo"]]


@pytest.mark.parametrize("settings", [{"constants": "365 0 1"}, {"pointer_size": 8}])
def test_settings_that_would_scramble_the_weights_are_refused(trained, settings):
    with pytest.raises(ValueError, match=r"must begin with|changes the shape"):
        widened(trained, settings)
