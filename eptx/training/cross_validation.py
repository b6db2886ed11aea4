"""Five-fold cross-validation of a recipe."""

import json
import re
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from .recipe import Recipe, Source
from .run import train

FOLDS = 5
_FOLD = re.compile(r"(?<=-fold)\d$")


def recipe_for_fold(recipe: Recipe, fold: int) -> Recipe:
    """Scores the last weights on the fold's test part, which therefore chooses nothing."""

    def moved(source: Source) -> Source:
        return source.model_copy(update={"name": _FOLD.sub(str(fold), source.name)})

    folded = next((source for source in recipe.train if _FOLD.search(source.name)), None)
    if not folded:
        raise ValueError("the recipe must train on a data set with folds, such as noun-mwp-fold0 or mawps-fold0")
    return recipe.model_copy(
        update={
            "train": list(map(moved, recipe.train)),
            "dev": [Source(name=moved(folded).name, split="test")],
            "calibrate": False,
            "trainer": recipe.trainer | {"load_best_model_at_end": False},
            "output_dir": str(Path(recipe.output_dir, f"fold{fold}")),
        }
    )


def cross_validate(recipe: Recipe) -> dict[str, Any]:
    """Run again, it resumes: a finished fold is only scored again."""
    scores = []
    for fold in range(FOLDS):
        config = train(recipe_for_fold(recipe, fold)) / "config.json"
        scores += json.loads(config.read_bytes())["training_summary"]["dev"].values()
    return {"folds": scores, "mean": fmean(scores), "standard_error": stdev(scores) / FOLDS**0.5}
