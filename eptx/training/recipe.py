"""Recipes: one YAML file says how a model is built and trained (see docs/training.md)."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator


class _Loader(yaml.SafeLoader):
    """PyYAML takes 4e-4 for a string, and that is how people type a learning rate."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), None)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Source(_Strict):
    name: str  # a data set or a label file
    split: str | None = None
    weight: float = Field(default=1.0, gt=0)  # passes over it in an epoch
    limit: int | None = Field(default=None, gt=0)  # evenly spaced problems to keep
    phase2_rate: float | None = Field(default=None, ge=0, le=1)  # in place of the augmentation's


class Augmentation(_Strict):
    phase2_rate: float = Field(default=1.0, ge=0, le=1)
    swap_rate: float = Field(default=0.0, ge=0, le=1)
    meaning_rate: float = Field(default=0.0, ge=0, le=1)
    step_question_rate: float = Field(default=0.0, ge=0, le=1)
    blur_rate: float = Field(default=0.0, ge=0, le=1)
    cut_rate: float = Field(default=0.0, ge=0, le=1)
    rename_rate: float = Field(default=0.0, ge=0, le=1)
    renumber_rate: float = Field(default=0.0, ge=0, le=1)
    reverse_rate: float = Field(default=0.0, ge=0, le=1)
    restyle_rate: float = Field(default=0.0, ge=0, le=1)
    ramble_rate: float = Field(default=0.0, ge=0, le=1)
    mistype_rate: float = Field(default=0.0, ge=0, le=1)


class Recipe(_Strict):
    architecture: Literal["eptx", "nept"] = "eptx"
    backbone: str | None = None
    start_from: str | None = None
    config: dict[str, Any] = {}
    encoder_config: dict[str, Any] = {}
    processor: dict[str, Any] = {}
    explanation_vocabulary_size: int | None = None
    keep_tokens: str | None = None

    data_dir: str | None = None
    train: list[Source] = Field(min_length=1)
    dev: list[Source] = []
    calibration: list[Source] = []
    verification: list[Source] = []
    fill_explanations: bool = True
    augmentation: Augmentation = Augmentation()

    epochs: float = Field(gt=0)
    batch_size: int = Field(default=16, gt=0)
    group_by_length: bool = True
    optimizer: Literal["adamw", "lamb"] = "adamw"
    encoder_learning_rate: float | None = None
    freeze_embeddings: bool = True
    frozen_layers: int = 0
    int8_products: bool = False
    trainer: dict[str, Any] = {}

    output_dir: str
    calibrate: bool = False
    solved_precision: float = Field(default=0.95, gt=0, le=1)
    save_half: bool = False

    @model_validator(mode="after")
    def _has_one_start(self) -> Self:
        if bool(self.backbone) == bool(self.start_from):
            raise ValueError("give either `backbone` or `start_from`")
        return self


def load_recipe(path: str | Path, overrides: Sequence[str] = ()) -> Recipe:
    """Each override is `dotted.key=value`, where the value is YAML and a list's items are numbered from 0."""
    try:
        settings = yaml.load(Path(path).read_bytes(), _Loader)
        for override in overrides:
            key, equals, value = override.partition("=")
            if not equals:
                raise ValueError(f"{override!r} is not of the form key=value")
            *parents, last = key.split(".")
            target = settings
            for part in parents:
                target = target[int(part)] if isinstance(target, list) else target.setdefault(part, {})
            target[int(last) if isinstance(target, list) else last] = yaml.load(value, _Loader)
        return Recipe.model_validate(settings)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise ValueError(f"{path}: {faults}") from None
    except (yaml.YAMLError, IndexError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} or an override is malformed: {error}") from None
