"""What several subcommands make of their arguments."""

from argparse import Namespace

import torch

from ..hub.loading import load
from ..pipelines import MathExplainPipeline
from ..worksheets.sheet import ReadOptions


def make_pipeline(arguments: Namespace) -> MathExplainPipeline:
    try:
        torch.empty(0, device=arguments.device)
    except (RuntimeError, AssertionError) as error:
        raise ValueError(f"the device {arguments.device} can't be used: {error}") from None
    model = load(arguments.model, dtype=getattr(torch, arguments.dtype))
    return MathExplainPipeline(model, task="math-explain", device=arguments.device)


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(arguments.column, arguments.format, arguments.encoding, arguments.sheet, arguments.split)
