from transformers import AutoConfig, AutoModel, AutoProcessor
from .configuration_eptx import EPTXConfig
from .configuration_nept import NEPTConfig
from .modeling_eptx import EPTXModel
from .modeling_nept import NEPTModel
from .processing_eptx import EPTXProcessor
for _config, _model in ((EPTXConfig, EPTXModel), (NEPTConfig, NEPTModel)):
    AutoConfig.register(_config.model_type, _config)
    AutoModel.register(_config, _model)
    AutoProcessor.register(_config, EPTXProcessor)
