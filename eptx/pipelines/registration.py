"""Makes the models and the pipeline known to transformers."""

from functools import cache

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from ..configuration_eptx import EPTXConfig
from ..configuration_nept import NEPTConfig
from ..hub.loading import SHIPPED, pretrained
from ..hub.quiet import hush_default_model
from ..modeling_eptx import EPTXModel
from ..modeling_nept import NEPTModel
from ..processing_eptx import EPTXProcessor
from .math_explain import MathExplainPipeline


@cache
def register() -> None:
    for config, model in ((EPTXConfig, EPTXModel), (NEPTConfig, NEPTModel)):
        AutoConfig.register(config.model_type, config)
        AutoModel.register(config, model)
        AutoProcessor.register(config, EPTXProcessor)
    english = pretrained(SHIPPED["en"])
    default = {"model": (english, None)}
    PIPELINE_REGISTRY.register_pipeline("math-explain", MathExplainPipeline, AutoModel, default=default, type="text")
    hush_default_model(english)
