"""One training run, from a recipe to a saved model."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import TrainingArguments, set_seed

from ..modeling_eptx import EPTXModel
from .batches import Batches
from .build import build_model, economise, fill_explanations, learnable, load_source
from .finishing import describe_stage, finish
from .recipe import Recipe, load_recipe
from .trainer import SolverTrainer


def _arguments(recipe: Recipe) -> TrainingArguments:
    has_gpu = torch.cuda.is_available() and not recipe.trainer.get("use_cpu")
    has_bf16 = has_gpu and torch.cuda.is_bf16_supported()
    settings = {
        "eval_strategy": "steps" if recipe.dev else "no",
        "eval_steps": 0.1,
        "save_steps": recipe.trainer.get("eval_steps", 0.1),
        "logging_steps": 50,
        "save_total_limit": 2,
        "load_best_model_at_end": bool(recipe.dev),
        "metric_for_best_model": "correctness" if recipe.dev else None,
        "enable_jit_checkpoint": True,
        "bf16": has_bf16,
        "fp16": has_gpu and not has_bf16,
        "use_cpu": not has_gpu,
        "report_to": "none",
        "disable_tqdm": False,
        **recipe.trainer,
    }
    try:
        return TrainingArguments(
            recipe.output_dir,
            num_train_epochs=1,
            per_device_train_batch_size=1,
            train_sampling_strategy="sequential",
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            ddp_find_unused_parameters=True,
            **settings,
        )
    except TypeError as error:
        raise ValueError(f"the recipe's `trainer` settings are wrong: {error}") from None


def last_whole_checkpoint(folder: Path) -> Path | None:
    """A kill can leave the newest one half written; its state is the file that Trainer writes last."""
    for path in sorted(folder.glob("checkpoint-*[0-9]"), key=lambda each: -int(each.name.rpartition("-")[2])):
        try:
            json.loads((path / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            continue
        return path
    return None


def train(recipe: Recipe) -> Path:
    """Runs the recipe, or resumes it from its output folder, and returns the folder of the finished model."""
    arguments = _arguments(recipe)
    with arguments.main_process_first():
        sources = [load_source(source, recipe, "train") for source in recipe.train]
        dev = {Path(source.name).stem: load_source(source, recipe, "dev") for source in recipe.dev}
    set_seed(arguments.seed)
    model = build_model(recipe, [problem for problems in sources for problem in problems])
    economise(model, recipe)
    sources = [learnable(source, problems, model) for source, problems in zip(recipe.train, sources, strict=True)]
    if isinstance(model, EPTXModel) and recipe.start_from:
        sources = [fill_explanations(problems, model) for problems in sources]
    batches = Batches(sources, model, recipe, arguments.seed, arguments.world_size)
    trainer = SolverTrainer(recipe, dev, model=model, args=arguments, train_dataset=batches)
    checkpoint = last_whole_checkpoint(Path(recipe.output_dir))
    trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
    if trainer.state.global_step < trainer.state.max_steps:
        raise InterruptedError(f"stopped at step {trainer.state.global_step}: run the same command to resume")
    if trainer.is_world_process_zero():
        is_gpu = arguments.device.type == "cuda"
        device = torch.cuda.get_device_name() if is_gpu else f"CPU, {torch.get_num_threads()} thread(s)"
        hardware = f"{arguments.world_size} × {device}" if arguments.world_size > 1 else device
        finish(
            model,
            recipe,
            dev,
            describe_stage(recipe, sources, recipe.epochs * trainer.state.epoch, trainer.stopwatch.seconds, hardware),
        )
    trainer.accelerator.wait_for_everyone()
    return Path(recipe.output_dir, "final")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Train a model from a recipe. Run it again to resume.")
    parser.add_argument("recipe")
    parser.add_argument("overrides", nargs="*", metavar="key=value", help="such as epochs=2 or data_dir=path/to/pen")
    arguments = parser.parse_args(argv)
    try:
        print(f"The model is in {train(load_recipe(arguments.recipe, arguments.overrides))}")
    except (OSError, ValueError) as error:
        parser.exit(2, f"error: {error}\n")
