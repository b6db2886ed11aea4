from copy import deepcopy

import pytest
import torch
from support import LATE, TEXTS, tiny_model
from transformers import pipeline

from eptx.engine.backends import on_backend


@torch.no_grad()
def encoded(model, texts, backend):
    tokens = model.processor(texts)["tokens"]
    return on_backend(model, backend).encode(tokens)[tokens.mask]


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize("has_vnni", [True, False])
def test_int8_is_close_to_float32_and_follows_the_weights(kind, has_vnni, monkeypatch):
    if not has_vnni:
        monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    model = tiny_model(kind=kind, **LATE | {"pack_sequences": False, "word_skip": 0.0})
    for _ in range(2):
        for weight in model.encoder.encoder.parameters():
            torch.nn.init.normal_(weight, std=0.3)
        rounded, plain = (encoded(model, TEXTS, each) for each in ("onnx-int8", "torch"))
        assert torch.cosine_similarity(rounded, plain).min() > 0.995 and not torch.equal(rounded, plain)


def test_a_text_is_encoded_alike_in_any_batch(trained):
    alone = encoded(trained, TEXTS[:1], "onnx-int8")
    assert torch.equal(alone, encoded(trained, TEXTS, "onnx-int8")[: len(alone)])


def test_the_pipeline_takes_a_backend_by_name(trained):
    results = pipeline("math-explain", model=trained, backend="onnx-int8")(TEXTS)
    assert [each["answers"] for each in results] == [[7], [48], [9], ["Bo"]]
    with pytest.raises(ValueError, match="torch, onnx-int8"):
        pipeline("math-explain", model=trained, backend="tensorrt")
    with pytest.raises(ValueError, match="BERT"):
        pipeline("math-explain", model=tiny_model(kind="distilbert"), backend="onnx-int8")


def test_the_decoders_large_layers_are_rounded_too_and_the_model_is_left_alone(trained, monkeypatch):
    monkeypatch.setattr("eptx.engine.backends._SMALLEST_SIDE", 32)
    model = deepcopy(trained)
    results = pipeline("math-explain", model=model, backend="onnx-int8")(TEXTS)
    assert [each["answers"] for each in results] == [[7], [48], [9], ["Bo"]]
    assert type(on_backend(model, "onnx-int8").expression_decoder.step_input).__name__ == "OnnxLayers"
    assert model.state_dict().keys() == trained.state_dict().keys()
