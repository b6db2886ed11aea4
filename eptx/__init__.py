"""Solves math word problems and shows its reasoning. Importing it registers the Auto classes and the pipeline."""

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from . import metrics
from .configuration_eptx import EPTXConfig
from .configuration_nept import NEPTConfig
from .hub.loading import pretrained
from .hub.quiet import hush_default_model as _hush_default_model
from .modeling_eptx import EPTXModel
from .modeling_nept import NEPTModel
from .pipelines import MathExplainPipeline
from .processing_eptx import EPTXProcessor

__version__ = "0.1.0"
__all__ = [
    "EPTXConfig",
    "EPTXModel",
    "EPTXProcessor",
    "MathExplainPipeline",
    "NEPTConfig",
    "NEPTModel",
    "metrics",
    "pretrained",
]

for _config, _model in ((EPTXConfig, EPTXModel), (NEPTConfig, NEPTModel)):
    AutoConfig.register(_config.model_type, _config)
    AutoModel.register(_config, _model)
    AutoProcessor.register(_config, EPTXProcessor)
PIPELINE_REGISTRY.register_pipeline(
    "math-explain", MathExplainPipeline, AutoModel, default={"model": (pretrained("eptx-small-en"), None)}, type="text"
)
_hush_default_model(pretrained("eptx-small-en"))
