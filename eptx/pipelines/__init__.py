"""Pipelines for transformers' `pipeline()`."""

from .math_explain import MathExplainPipeline

__all__ = ["MathExplainPipeline"]
