"""A recipe's model, processor and data, ready to train."""

import logging
from collections.abc import Sequence
from dataclasses import fields, replace
from inspect import signature
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from ..datasets_scripts import LabelError, Problem, load_problems
from ..datasets_scripts.labels import has_equations
from ..engine.batching import BATCH_SIZE
from ..engine.limits import refusal
from ..hub.loading import load
from ..layers.operands import Unrepresentable
from ..modeling_eptx import EPTXModel
from ..modeling_nept import NEPTModel
from ..modeling_shared import SolverModel
from ..processing_eptx import EPTXProcessor
from .recipe import Recipe, Source
from .vocabulary import explanation_vocabulary, trim_vocabulary
from .widening import widened

logger = logging.getLogger(__name__)


def load_source(source: Source, recipe: Recipe, default_split: str) -> list[Problem]:
    problems = load_problems(source.name, source.split or default_split, recipe.data_dir)
    count = min(source.limit or len(problems), len(problems))
    return [problems[index * len(problems) // count] for index in range(count)]


def _check_settings(recipe: Recipe, model_class: type[SolverModel]) -> None:
    if strangers := recipe.processor.keys() - signature(EPTXProcessor).parameters.keys():
        raise ValueError(f"processor.{min(strangers)} is not a setting of the processor")
    if strangers := recipe.config.keys() - {each.name for each in fields(model_class.config_class)}:
        raise ValueError(f"config.{min(strangers)} is not a setting of {model_class.config_class.__name__}")


def build_model(recipe: Recipe, problems: Sequence[Problem]) -> SolverModel:
    if recipe.start_from:
        model = load(recipe.start_from, dtype=torch.float32)
        _check_settings(recipe, type(model))
        settings = dict(recipe.config)
        size, known = recipe.explanation_vocabulary_size, getattr(model.config, "explanation_vocabulary", None)
        if size and known:
            wanted = explanation_vocabulary(problems, model.processor, size)
            settings["explanation_vocabulary"] = list(dict.fromkeys(known + wanted))[: max(size, len(known))]
        for name, value in recipe.processor.items():
            setattr(model.processor, name, value)
        return widened(model, settings)
    model_class = EPTXModel if recipe.architecture == "eptx" else NEPTModel
    _check_settings(recipe, model_class)
    tokenizer = AutoTokenizer.from_pretrained(recipe.backbone)
    backbone = AutoModel.from_pretrained(recipe.backbone, dtype=torch.float32, **recipe.encoder_config)
    if recipe.keep_tokens:
        tokenizer = trim_vocabulary(backbone, tokenizer, recipe.keep_tokens)
    processor, settings = EPTXProcessor(tokenizer, **recipe.processor), dict(recipe.config)
    if recipe.explanation_vocabulary_size:
        settings["explanation_vocabulary"] = explanation_vocabulary(
            problems, processor, recipe.explanation_vocabulary_size
        )
    return model_class.from_backbone(backbone, processor, **settings)


def _freeze(model: SolverModel, recipe: Recipe) -> None:
    model.requires_grad_(True)
    if verifier := getattr(model, "verifier", None):  # it learns afterwards, from the finished model's mistakes
        verifier.requires_grad_(False)
    model.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
    if recipe.freeze_embeddings and model.config.as_published:  # the authors freeze positions and token types too
        for name, parameter in model.named_parameters():
            if ".embeddings." in name:
                parameter.requires_grad_(False)
    if recipe.frozen_layers:
        # With nothing to learn below them, the backward pass stops at the first layer that does.
        layers = next(each for each in model.encoder.modules() if isinstance(each, torch.nn.ModuleList))
        for key, parameter in model.encoder.named_parameters():
            if key.startswith("embeddings"):
                parameter.requires_grad_(False)
        layers[: recipe.frozen_layers].requires_grad_(False)


def economise(model: SolverModel, recipe: Recipe) -> None:
    """Applies the recipe's ways to make a step cheaper."""
    _freeze(model, recipe)
    if recipe.int8_products and torch.cpu.get_capabilities().get("avx512_vnni"):
        from .int8 import train_in_int8

        train_in_int8(model)
    elif recipe.int8_products:  # torch's fallback is thirty times slower than float32
        logger.warning("int8_products is ignored: this CPU lacks AVX-512 VNNI")


def obstacle(problem: Problem, model: SolverModel) -> str | None:
    """Why the model can't learn from this problem, if it can't."""
    reading = model.processor.read(problem.text, problem.quantities)
    if not problem.system:
        return None if problem.decline else "it has no program to learn"
    if problem.system.candidates and not model.config.noun_operators:
        return "the model has no noun operators"
    try:
        model.expression_decoder.table.encode(problem.system, reading.offsets)
    except Unrepresentable as error:
        return str(error)
    return refusal(reading, model.config)


def learnable(source: Source, problems: Sequence[Problem], model: SolverModel) -> list[Problem]:
    """Leaves out what the model can't express. In a user's own labels that is an error, so nothing is lost unseen.

    A file of worked answers is no such thing: some of those never give a program.
    """
    if not model.config.learn_to_decline and (declined := sum(bool(each.decline) for each in problems)):
        logger.warning("%s: left out %d texts to decline, since learn_to_decline is off", source.name, declined)
        problems = [each for each in problems if not each.decline]
    obstacles = [obstacle(problem, model) for problem in problems]
    faults = [f"{problem.id}: {why}" for problem, why in zip(problems, obstacles, strict=True) if why]
    if faults and Path(source.name).is_file() and has_equations(source.name):
        raise LabelError("\n".join(f"{source.name}, {fault}" for fault in faults))
    if faults:
        logger.warning("%s: left out %d of %d problems (%s)", source.name, len(faults), len(problems), faults[0])
    kept = [problem for problem, why in zip(problems, obstacles, strict=True) if not why]
    if not kept:
        raise ValueError(f"{source.name} has nothing that this model can learn")
    return kept if isinstance(model, EPTXModel) else [replace(each, explanations=()) for each in kept]


def fill_explanations(problems: Sequence[Problem], model: EPTXModel) -> list[Problem]:
    """Gives unexplained problems the model's own phrases, without which phase 2 could not learn from them."""
    filled = list(problems)
    bare = [(row, each.system) for row, each in enumerate(problems) if each.system and not each.explanations]
    for start in range(0, len(bare), BATCH_SIZE):
        rows, systems = zip(*bare[start : start + BATCH_SIZE], strict=True)
        readings = [model.processor.read(problems[row].text, problems[row].quantities) for row in rows]
        found = model.eval().explain(**model.processor(readings), systems=systems)
        for row, told in zip(rows, found, strict=True):
            filled[row] = replace(problems[row], explanations=(told,))
    return filled
