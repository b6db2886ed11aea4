import json
import logging
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from support import TEXTS
from transformers import AutoModel, pipeline

from eptx.cli import main

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"


def without_a_layer(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({name: each for name, each in weights.items() if ".layer.0." not in name}, folder / "model.safetensors")


def cut(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-100])


def configured(encoder=None, **settings):
    def damage(folder):
        config = json.loads((folder / "config.json").read_bytes()) | settings
        config["encoder_config"] |= encoder or {}
        (folder / "config.json").write_text(json.dumps(config))

    return damage


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    return caplog


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (without_a_layer, "such as encoder.encoder.layer.0."),
        (cut("model.safetensors"), "cut short"),
        (cut("tokenizer.json"), "the tokenizer or processor of"),
        (cut("config.json"), "not a valid JSON"),
        (lambda folder: (folder / "model.safetensors").write_text(POINTER), "Git LFS pointer"),
        (lambda folder: (folder / "tokenizer.json").write_text(POINTER), "Git LFS pointer"),
        (lambda folder: (folder / "model.safetensors").unlink(), "model.safetensors"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer.json"),
        (lambda folder: (folder / "processor_config.json").unlink(), "processor_config.json"),
        (configured(decoder_layers=3), "tensors, such as expression_decoder"),
        (configured(feedforward_size=7), "don't fit the config"),
        (configured(max_steps="many"), "max_steps is wrong"),
        (configured(format_version="2"), "format_version is wrong"),
        (configured(ranking_weights={"both": None}), "ranking_weights is wrong"),
        (configured(program_beams=0), "program_beams must be at least 1"),
        (configured(solved_threshold=float("nan")), "solved_threshold must be at least 0"),
        (configured(constants="1 two"), "'two' is none"),
        (configured(attention_heads=5), "attention_heads must divide"),
        (configured(format_version=99, max_steps="of a new kind"), "upgrade eptx"),
        (configured(encoder={"hidden_size": "wide"}), "hidden_size"),
    ],
)
def test_a_damaged_folder_gets_one_line_with_the_cause(trained_folder, tmp_path, capsys, logged, damage, cause):
    damage(shutil.copytree(trained_folder, tmp_path / "model"))
    assert main(["solve", TEXTS[0], "--model", str(tmp_path / "model")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not logged.messages


def test_settings_may_add_parts_to_train(trained_folder, logged):
    assert AutoModel.from_pretrained(trained_folder, decoder_layers=3).config.decoder_layers == 3
    assert "MISSING" in logged.text


def test_the_default_pipeline_is_quiet_and_avoids_mps(capsys, logged, monkeypatch):
    monkeypatch.setattr("transformers.utils.logging._tqdm_active", True)
    monkeypatch.setattr("transformers.pipelines.base.is_torch_mps_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert pipeline("math-explain").device.type == "cpu"
    assert not logged.messages and not any(capsys.readouterr())
