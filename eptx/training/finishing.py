"""After the last step: calibrate, record how the model was made, and save it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from ..answering.verdict import judge
from ..datasets_scripts import Problem
from ..engine.batching import predict
from ..evaluation.scoring import is_correct
from ..modeling_eptx import EPTXModel
from ..modeling_shared import SolverModel
from .build import load_source
from .calibration import calibrate
from .recipe import Recipe, Source
from .verifying import fit_verifier, lessons


def describe_stage(
    recipe: Recipe, sources: Sequence[Sequence[Problem]], epochs: float, seconds: float, hardware: str
) -> dict[str, Any]:
    data = [
        {
            "name": Path(source.name).name + ", model-labelled" * all(each.model_labelled for each in problems),
            "problems": len(problems),
            "passes": round(source.weight * epochs, 2),
        }
        for source, problems in zip(recipe.train, sources, strict=True)
    ]
    return {"minutes": round(seconds / 60, 1), "hardware": hardware, "data": data}


def _all(sources: Sequence[Source], recipe: Recipe, split: str) -> list[Problem]:
    return [problem for source in sources for problem in load_source(source, recipe, split)]


def finish(model: SolverModel, recipe: Recipe, dev: Mapping[str, Sequence[Problem]], stage: dict[str, Any]) -> Path:
    config = model.eval().config
    if isinstance(model, EPTXModel) and model.verifier and recipe.verification:
        fit_verifier(model.verifier, list(lessons(model, _all(recipe.verification, recipe, "train"))))
    state = model.state_dict()
    if recipe.save_half:
        state = {name: tensor.to(torch.float16) for name, tensor in state.items()}
        model.load_state_dict(state)  # so that the figures are those of the saved weights
    problems = [each for group in dev.values() for each in group]
    if recipe.calibrate:
        calibrate(model, _all(recipe.calibration, recipe, "dev") or problems, recipe.solved_precision)
    found = iter(predict(model, [each.text for each in problems]))
    cases = {name: [(each, next(found)) for each in group] for name, group in dev.items()}
    start = Path(recipe.backbone or recipe.start_from or "")
    backbone = start.resolve().name if start.is_dir() else start.as_posix()  # a local path is nobody else's business
    earlier = config.training_summary or {"backbone": backbone, "stages": []}
    config.training_summary = {
        "backbone": earlier["backbone"],
        "stages": [*earlier["stages"], stage],
        "dev": {
            name: round(100 * fmean(is_correct(problem, judge(each, config)) for problem, each in group), 2)
            for name, group in cases.items()
        },
    }
    folder = Path(recipe.output_dir, "final")
    model.save_pretrained(folder, state_dict=state)
    return folder
