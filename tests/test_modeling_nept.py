import pytest
import torch
from support import LABELS, SMALL, TEXTS, overfit, tiny_backbone, tiny_model
from transformers import pipeline

from eptx import NEPTModel


@pytest.mark.parametrize("kind", ["t5", "bert"])
def test_it_learns_numbers_and_nouns_and_reloads(kind, tmp_path):
    overfit(tiny_model(NEPTModel, kind, **SMALL)).save_pretrained(tmp_path)
    results = pipeline("math-explain", model=str(tmp_path))(TEXTS)
    assert [each["answers"] for each in results] == [[7], [48], [21, 9], ["Bo"]]
    assert [(each["name"], each["value"]) for each in results[-1]["unknowns"]] == [("Ana", 5), ("Bo", 7)]


@pytest.mark.parametrize("kind", ["t5", "bert"])
def test_plain_ept_writes_no_noun_operator(kind):
    model = overfit(tiny_model(NEPTModel, kind, **SMALL | {"noun_operators": False}), LABELS[:2], steps=5)
    proposals = model.generate(**model.processor(TEXTS[-1]))[0].proposals
    assert proposals and not any(each.system.query or each.system.candidates for each in proposals)


def test_t5s_own_decoder_is_used():
    ours = tiny_model(NEPTModel, "t5").expression_decoder.body.stack.state_dict()
    theirs = tiny_backbone("t5").decoder.state_dict()
    assert ours and all(torch.equal(tensor, theirs[name]) for name, tensor in ours.items())
