"""What the page solves with: one model, or the shipped model for each text's script."""

from ..modeling_shared import SolverModel
from ..pipelines import MathExplainPipeline
from ..pipelines.by_script import PipelineByScript
from ..reading.written_maths import read_written_maths

Solver = MathExplainPipeline | PipelineByScript


def model_for(solve: Solver, text: str) -> SolverModel:
    pipeline = solve.pipeline_for(text) if isinstance(solve, PipelineByScript) else solve
    return pipeline.model


def gets_phrases(model: SolverModel, text: str) -> bool:
    """N-EPT writes none, and written maths is solved without a model."""
    return model.config.model_type == "eptx" and not read_written_maths(text)
