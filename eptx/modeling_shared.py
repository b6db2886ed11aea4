"""What EPT-X and N-EPT share: an encoder, and an expression decoder to train, search and score with."""

from dataclasses import dataclass, replace
from typing import Any, Self

import torch
from torch import Tensor
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from .configuration_shared import SolverConfig
from .hub.saving import HubMixin
from .layers.backbones import DecoderBody, PretrainedDecoder, encoder_of
from .layers.expression_decoder import ExpressionDecoder
from .layers.inputs import TokenBatch
from .layers.packing import PACKED_ATTENTION, encode_packed
from .layers.transformer import normalised
from .processing_eptx import EPTXProcessor


@dataclass
class SolverOutput(ModelOutput):
    loss: Tensor | None = None
    losses: dict[str, Tensor] | None = None  # the parts of `loss`, each a mean over the batch

    @classmethod
    def of(cls, summed: dict[str, Tensor], problems: int) -> Self:
        losses = {name: loss / problems for name, loss in summed.items()}
        return cls(loss=torch.stack(list(losses.values())).sum(), losses=losses)


class SolverModel(HubMixin):
    config: SolverConfig
    _supports_sdpa = True

    def __init__(self, config: SolverConfig, body: DecoderBody | None = None) -> None:
        super().__init__(config)
        self.encoder = encoder_of(AutoModel.from_config(config.encoder_config))
        if config.pack_sequences:
            self.encoder.set_attn_implementation(PACKED_ATTENTION)
        self.expression_decoder = ExpressionDecoder(config, body)

    @classmethod
    def token_settings(cls, tokenizer: PreTrainedTokenizerBase, settings: dict[str, Any]) -> dict[str, Any]:
        """The config fields that depend on the tokenizer."""
        raise NotImplementedError

    @classmethod
    def from_backbone(cls, backbone: PreTrainedModel, processor: EPTXProcessor, **settings: Any) -> Self:
        """A model to train, whose encoder (and pretrained decoder, if it has one) start from `backbone`."""
        settings |= cls.token_settings(processor.tokenizer, settings)
        model = cls(cls.config_class(encoder_config=backbone.config.to_dict(), **settings))
        model.processor = processor
        model.encoder.load_state_dict(encoder_of(backbone).state_dict())
        for module in list(model.modules()):
            if isinstance(module, PretrainedDecoder):
                source = backbone.decoder if backbone.config.is_encoder_decoder else backbone
                module.stack.load_state_dict(source.state_dict(), strict=False)  # BERT has no cross-attention to give
        return model

    def _replicate_for_data_parallel(self) -> Self:
        # A batch holds lists, which DataParallel would hand to every GPU whole or drop.
        raise RuntimeError("for several GPUs, start training with `accelerate launch`: DataParallel is not supported")

    def get_input_embeddings(self) -> torch.nn.Embedding:
        return self.encoder.get_input_embeddings()

    def raw_states(self, tokens: TokenBatch) -> Tensor:
        """(batch, length, hidden)"""
        is_joint = tokens.segments is not None
        if self.config.as_published or getattr(self.encoder.config, "type_vocab_size", 0) < 2:
            tokens = replace(tokens, segments=None)
        can_pack = self.config.pack_sequences and isinstance(self.encoder, PreTrainedModel)
        if can_pack and tokens.input_ids.is_cpu and not is_joint:
            return encode_packed(self.encoder, tokens)
        segments = {} if tokens.segments is None else {"token_type_ids": tokens.segments}
        return self.encoder(input_ids=tokens.input_ids, attention_mask=tokens.mask, **segments).last_hidden_state

    def scaled(self, states: Tensor, tokens: TokenBatch) -> Tensor:
        """`raw_states`, scaled alike whatever the encoder."""
        if self.config.word_skip:
            # A sentence encoder all but merges opposites such as "more" and "fewer"; their embeddings still differ.
            words = self.get_input_embeddings()(tokens.input_ids)
            states = normalised(states) + self.config.word_skip * normalised(words)
        return normalised(states)

    def encode(self, tokens: TokenBatch) -> Tensor:
        return self.scaled(self.raw_states(tokens), tokens)
