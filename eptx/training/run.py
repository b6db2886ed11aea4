"""One training run, from a recipe to a saved model."""

import argparse
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import torch
from transformers import set_seed

from ..datasets_scripts import Problem
from ..modeling_eptx import EPTXModel
from ..modeling_shared import SolverModel
from .arguments import training_arguments
from .batches import Batches
from .build import build_model, economise, fill_explanations, learnable, load_source
from .finishing import describe_stage, finish
from .recipe import Recipe, load_recipe
from .resuming import claim, identify
from .trainer import SolverTrainer, optimizer_class


def _load_dev(recipe: Recipe) -> dict[str, list[Problem]]:
    dev = {Path(source.name).name: load_source(source, recipe, "dev") for source in recipe.dev}
    if len(dev) < len(recipe.dev):
        raise ValueError("two of the dev sets have the same name")
    return dev


def _without_weights(model: SolverModel) -> SolverModel:
    """Enough to make batches. Spawned workers get it pickled, which a model in mixed precision can't be."""
    with torch.device("meta"):
        outline = type(model)(deepcopy(model.config))
    outline.processor = model.processor
    return outline


def train(recipe: Recipe) -> Path:
    """Runs the recipe, or resumes it from its output folder, and returns the folder of the finished model."""
    arguments = training_arguments(recipe)
    optimizer_class(recipe)  # a missing extra is reported before any download
    with arguments.main_process_first():
        sources = [load_source(source, recipe, "train") for source in recipe.train]
        dev = _load_dev(recipe)
    set_seed(arguments.seed)
    model = build_model(recipe, [problem for problems in sources for problem in problems])
    economise(model, recipe)
    sources = [learnable(source, problems, model) for source, problems in zip(recipe.train, sources, strict=True)]
    identity = identify(recipe, [*sources, *dev.values()], model, arguments.world_size)
    checkpoint = claim(Path(recipe.output_dir), identity, arguments.should_save)
    if isinstance(model, EPTXModel) and recipe.start_from and recipe.fill_explanations:
        sources = [fill_explanations(problems, model) for problems in sources]
    batches = Batches(sources, _without_weights(model), recipe, arguments.seed, arguments.world_size)
    trainer = SolverTrainer(recipe, dev, model=model, args=arguments, train_dataset=batches)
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
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()  # a process that exits with its group open may abort
