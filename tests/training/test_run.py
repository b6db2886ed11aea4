import json
import subprocess
import sys
import time
from dataclasses import fields
from inspect import signature

import pytest
import yaml
from safetensors.torch import load_file
from support import (
    LABELS,
    LATE,
    NOUN_MWP,
    PEN,
    ROOT,
    TEXTS,
    needs_shared,
    run_two_ranks,
    tiny_backbone,
    tiny_tokenizer,
    write_lines,
)
from transformers import pipeline

from eptx import EPTXConfig, EPTXProcessor, NEPTConfig
from eptx.cli import main as command_line
from eptx.datasets_scripts import NAMES
from eptx.training.arguments import training_arguments
from eptx.training.recipe import load_recipe
from eptx.training.run import main, train


@pytest.fixture
def recipe(backbone_folder, tmp_path):
    labels = [{"name": str(write_lines(tmp_path / "labels.jsonl", LABELS))}]
    settings = {
        "backbone": str(backbone_folder),
        "config": LATE | {"decoder_dropout": 0.1},
        "train": labels,
        "dev": labels,
        "augmentation": {"swap_rate": 0.3, "blur_rate": 0.3},
        "epochs": 30,
        "batch_size": 2,
        "trainer": {"learning_rate": 0.004, "eval_steps": 20},
        "output_dir": str(tmp_path / "run"),
    }
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(settings))
    return tmp_path / "recipe.yaml"


def summary(folder):
    return json.loads((folder / "config.json").read_text())["training_summary"]


def test_a_killed_run_resumes_to_the_same_weights(recipe, tmp_path):
    last_weights = "trainer.load_best_model_at_end=false"
    whole = train(load_recipe(recipe, [last_weights, f"output_dir={tmp_path / 'whole'}"]))
    with subprocess.Popen([sys.executable, ROOT / "train.py", recipe, last_weights]) as process:
        while not (tmp_path / "run/checkpoint-20/trainer_state.json").exists() and process.poll() is None:
            time.sleep(0.02)
        time.sleep(0.1)
        process.kill()
    assert not (tmp_path / "run/final").exists()
    (tmp_path / "run/checkpoint-59").mkdir()  # as if the kill had come during a save
    resumed = train(load_recipe(recipe, [last_weights]))
    ours, theirs = (load_file(folder / "model.safetensors") for folder in (resumed, whole))
    assert all(ours[name].equal(theirs[name]) for name in theirs)


def test_the_best_model_is_kept_calibrated_and_halved(recipe, tmp_path):
    final = train(load_recipe(recipe, ["calibrate=true", "save_half=true", "epochs=60"]))
    state = json.loads((tmp_path / "run/checkpoint-120/trainer_state.json").read_text())
    assert state["best_metric"] == max(each.get("eval_correctness", 0) for each in state["log_history"]) > 0
    best = load_file(f"{state['best_model_checkpoint']}/model.safetensors")
    assert all(tensor.equal(best[name].half()) for name, tensor in load_file(final / "model.safetensors").items())
    assert json.loads((final / "config.json").read_text())["confidence_weights"]
    assert "| labels.jsonl | 4 | 60 |" in (final / "README.md").read_text(encoding="utf-8")


def test_two_real_ranks_on_the_cpu(recipe, tmp_path):
    printed = run_two_ranks(ROOT / "train.py", recipe, "epochs=20")
    assert summary(tmp_path / "run/final")["stages"][0]["hardware"].startswith("2 × CPU")
    assert "eval_correctness" in printed


def test_fine_tuning_teaches_from_labels_without_explanations(trained_folder, tmp_path):
    label = {"text": "Leo has 8 caps and 6 more pens than caps. Total?", "equations": ["x = 8 + 8 + 6"], "answer": 22}
    assert pipeline("math-explain", model=str(trained_folder))(label["text"])["answers"] != [22]
    sources = [{"name": str(write_lines(tmp_path / "new.jsonl", [label, *LABELS]))}]
    overrides = [
        f"start_from={trained_folder}",
        f"train={sources}",
        "dev=[]",
        f"output_dir={tmp_path}",
        "frozen_layers=0",
    ]
    final = train(load_recipe(ROOT / "recipes/finetune.yaml", [*overrides, "epochs=80", "trainer.learning_rate=0.004"]))
    assert [each["answers"] for each in pipeline("math-explain", model=str(final))([label["text"], TEXTS[0]])] == [
        [22],
        [7],
    ]


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ({"text": "6, 2 and 5", "equations": ["x = 6 - 2 + 5"], "answer": 3}, "line 2: the equations give x = 9"),
        ({"text": "6 pens", "equations": ["x = 6 * 77"]}, "line 2: 77 is neither"),
    ],
)
def test_a_bad_label_stops_the_run_before_it_starts(recipe, tmp_path, capsys, label, message):
    write_lines(tmp_path / "labels.jsonl", [LABELS[0], label])
    with pytest.raises(SystemExit):
        main([str(recipe)])
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("run/*"))


@pytest.mark.parametrize("override", ["epoch=3", "config.fusoin=late", "trainer.learning_rat=1", "epochs"])
def test_a_mistyped_setting_is_named(recipe, capsys, override):
    with pytest.raises(SystemExit):
        main([str(recipe), override])
    assert override.partition("=")[0].rpartition(".")[2] in capsys.readouterr().err


def test_a_rate_can_be_typed_without_a_point(recipe):
    assert load_recipe(recipe, ["trainer.learning_rate=4e-4"]).trainer["learning_rate"] == 0.0004


@pytest.mark.parametrize("path", sorted(ROOT.glob("recipes/*.yaml")), ids=lambda each: each.stem)
def test_every_recipe_is_valid(path):
    recipe = load_recipe(path)
    training_arguments(recipe)
    config_class = NEPTConfig if recipe.architecture == "nept" or "nept" in (recipe.start_from or "") else EPTXConfig
    assert recipe.config.keys() <= {each.name for each in fields(config_class)}
    config_class(encoder_config={"model_type": "bert"}, **recipe.config)
    assert recipe.processor.keys() <= signature(EPTXProcessor).parameters.keys()
    assert {source.name for source in recipe.train + recipe.dev} <= {*NAMES, "labels.jsonl"}


def test_a_run_with_other_labels_or_settings_does_not_resume(recipe, tmp_path):
    short = ["epochs=1"]
    final = train(load_recipe(recipe, short))
    before = {each.name: each.read_bytes() for each in final.iterdir()}
    assert not [name for name, content in before.items() if str(tmp_path.parent).encode() in content]
    train(load_recipe(recipe, [*short, "trainer.logging_steps=1"]))
    with pytest.raises(ValueError, match=r"differs in trainer\.learning_rate:"):
        train(load_recipe(recipe, [*short, "trainer.learning_rate=0.1"]))
    write_lines(tmp_path / "labels.jsonl", [*LABELS[1:], LABELS[1]])
    with pytest.raises(ValueError, match="differs in the problems:"):
        train(load_recipe(recipe, short))
    (tmp_path / "run/run.json").unlink()
    with pytest.raises(ValueError, match="unknown"):
        train(load_recipe(recipe, short))
    assert (final / "model.safetensors").read_bytes() == before["model.safetensors"]


def test_a_run_does_not_resume_from_other_starting_weights(recipe, tmp_path):
    overrides = [stand_in("bert", tmp_path / "start"), "epochs=1", "dev=[]"]
    train(load_recipe(recipe, overrides))
    retrained = tiny_backbone()
    retrained.get_input_embeddings().weight.data += 1
    retrained.save_pretrained(tmp_path / "start")
    with pytest.raises(ValueError, match="differs in the starting weights:"):
        train(load_recipe(recipe, overrides))


def test_spawned_workers_make_the_same_batches(recipe, tmp_path):
    short = ["epochs=2", "dev=[]", "trainer.bf16=true", "augmentation.renumber_rate=1", "augmentation.reverse_rate=1"]
    workers = ["trainer.dataloader_num_workers=1", "trainer.dataloader_multiprocessing_context=spawn"]
    plain = train(load_recipe(recipe, [*short, f"output_dir={tmp_path / 'plain'}"]))
    spawned = train(load_recipe(recipe, short + workers))
    assert (spawned / "model.safetensors").read_bytes() == (plain / "model.safetensors").read_bytes()


def test_lamb_without_its_extra_is_one_line(recipe, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "pytorch_optimizer", None)
    with pytest.raises(SystemExit):
        main([str(recipe), "optimizer=lamb"])
    assert capsys.readouterr().err == 'error: optimizer=lamb needs an extra: run pip install ".[lamb]"\n'


def stand_in(kind, folder):
    tiny_backbone(kind).save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return f"backbone={folder}"


@needs_shared
def test_the_papers_recipe_takes_lamb_steps(tmp_path):
    overrides = [stand_in("electra", tmp_path / "electra"), f"data_dir={PEN}", f"output_dir={tmp_path}", "epochs=6"]
    small = [
        "train.0.limit=16",
        "dev.0.limit=1",
        "trainer.logging_steps=1",
        "trainer.eval_steps=6",
        "trainer.learning_rate=0.02",
    ]
    train(load_recipe(ROOT / "recipes/eptx-paper.yaml", overrides + small))
    history = json.loads((tmp_path / "checkpoint-6/trainer_state.json").read_text())["log_history"]
    losses = [each["loss"] for each in history if "loss" in each]
    assert len(losses) == 6 and losses[-1] < losses[0]


@needs_shared
def test_cross_validation_is_one_command(tmp_path, capsys):
    overrides = [
        stand_in("t5", tmp_path / "t5"),
        f"data_dir={NOUN_MWP}",
        f"output_dir={tmp_path}",
        "epochs=0.1",
        "config.max_steps=16",
    ]
    assert (
        command_line(
            ["cross-validate", str(ROOT / "recipes/nept-paper-noun.yaml"), *overrides, "trainer.eval_strategy='no'"]
        )
        == 0
    )
    assert "standard error" in capsys.readouterr().out
    assert [list(summary(tmp_path / f"fold{fold}/final")["dev"]) for fold in range(5)] == [
        [f"noun-mwp-fold{fold}"] for fold in range(5)
    ]
    assert command_line(["cross-validate", str(ROOT / "recipes/nept-paper-noun.yaml"), *overrides, "epochs=1"]) == 2
    assert "differs in epochs" in capsys.readouterr().err
