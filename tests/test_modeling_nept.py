import pytest
import torch
from support import LABELS, SMALL, TEXTS, overfit, tiny_backbone, tiny_model, tiny_tokenizer
from transformers import pipeline

from eptx import EPTXProcessor, NEPTModel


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


def test_it_learns_what_is_asked_and_what_to_decline():
    labels = [*LABELS, {"text": "Mia has pens. How many caps?", "decline": "missing facts"}]
    model = overfit(tiny_model(NEPTModel, **SMALL, asked_loss_weight=1.0, learn_to_decline=True), labels)
    results = pipeline("math-explain", model=model)([each["text"] for each in labels])
    assert [each["answers"] for each in results] == [[7], [48], [9], ["Bo"], []]


@pytest.mark.parametrize("as_published", [True, False])
def test_t5_attends_to_its_own_raw_states_unless_its_weights_learned_otherwise(as_published):
    model = tiny_model(NEPTModel, "t5", as_published=as_published)
    model.encoder.final_layer_norm.weight.data.fill_(0.2)
    inputs = model.processor(LABELS[0]["text"])
    [attended] = model.prepare(**inputs)[1].context.tensors
    assert attended.square().mean().sqrt().item() == pytest.approx(0.2 if as_published else 1, rel=0.01)


def test_an_instruction_moves_no_number_or_candidate():
    processor = EPTXProcessor(tiny_tokenizer(), instruction="what is ")
    led, plain = processor.read(LABELS[3]["text"]), EPTXProcessor(tiny_tokenizer()).read(LABELS[3]["text"])
    assert led.offsets == [(0, 0), (0, 0), *plain.offsets]
    assert led.tokens.numbers == [(start + 2, end + 2) for start, end in plain.tokens.numbers]
