"""What several subcommands make of their arguments. Importing it is quick: torch waits until a model is needed."""

import gc
from argparse import Namespace
from functools import partial
from typing import TYPE_CHECKING

from ..worksheets.sheet import ReadOptions

if TYPE_CHECKING:
    from ..pipelines import MathExplainPipeline
    from ..pipelines.by_script import PipelineByScript


def load_libraries() -> None:
    from transformers.utils import logging

    from ..pipelines.registration import register

    register()
    logging.disable_progress_bar()
    gc.freeze()  # walking torch's and transformers' objects costs half a second at each full collection, and at exit


def _device(name: str | None) -> str:
    """Left to itself, transformers would pick any accelerator, also one that the models were never tried on."""
    import torch

    if name is None:
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.empty(0, device=name)
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise ValueError(f"the device {name} can't be used: {reason}") from None
    return name


def _pipeline(name: str, device: str, dtype: str, backend: str | None) -> "MathExplainPipeline":
    import torch

    from ..hub.loading import load
    from ..pipelines import MathExplainPipeline

    model = load(name, dtype=getattr(torch, dtype))
    model.config.backend = backend or model.config.backend  # for `eptx evaluate` too, which takes the model alone
    return MathExplainPipeline(model, task="math-explain", device=device)


def make_pipeline(arguments: Namespace) -> "MathExplainPipeline":
    """The model named, or else the English one."""
    from ..hub.loading import SHIPPED

    return _pipeline(arguments.model or SHIPPED["en"], _device(arguments.device), arguments.dtype, arguments.backend)


def make_solver(arguments: Namespace) -> "MathExplainPipeline | PipelineByScript":
    """The model named, or else the shipped model for each text's script."""
    from ..pipelines.by_script import PipelineByScript

    if arguments.model:
        return make_pipeline(arguments)
    return PipelineByScript(
        partial(_pipeline, device=_device(arguments.device), dtype=arguments.dtype, backend=arguments.backend)
    )


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(arguments.column, arguments.format, arguments.encoding, arguments.sheet, arguments.split)
