"""Pretrained networks as parts: any BERT-family or T5 encoder, and their decoders behind our decoder's interface."""

import copy

import torch
from torch import Tensor, nn
from transformers import AutoModel, DynamicCache, EncoderDecoderCache, PreTrainedConfig, PreTrainedModel

from .transformer import Context, TransformerDecoder


def encoder_of(backbone: PreTrainedModel) -> PreTrainedModel:
    encoder = backbone.encoder if backbone.config.is_encoder_decoder else backbone
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder


def decoder_config(config: PreTrainedConfig) -> PreTrainedConfig:
    """An encoder-only network becomes a decoder by gaining cross-attention (Rothe et al., 2020)."""
    config = copy.deepcopy(config)
    if not config.is_encoder_decoder:
        config.is_decoder = config.add_cross_attention = True
    return config


class PretrainedDecoder(nn.Module):
    def __init__(self, config: PreTrainedConfig) -> None:
        super().__init__()
        backbone = AutoModel.from_config(decoder_config(config))
        self.stack = backbone.decoder if backbone.config.is_encoder_decoder else encoder_of(backbone)
        self.input_size = self.stack.get_input_embeddings().embedding_dim
        self.stack.set_input_embeddings(None)  # it is fed vectors, and the encoder's table serves both

    def remember(self, states: Tensor, mask: Tensor) -> Context:
        return Context(mask, [states])

    def new_cache(self) -> EncoderDecoderCache:
        return EncoderDecoderCache(DynamicCache(), DynamicCache())

    def forward(
        self, inputs: Tensor, context: Context, cache: EncoderDecoderCache | None = None, prompt: Tensor | None = None
    ) -> Tensor:
        """(n, steps, input_size) -> (n, steps, hidden). `prompt` (n, its length) masks a prompt's padding."""
        marks = {}
        if prompt is not None:
            end = inputs.shape[1] + (0 if cache is None else cache.get_seq_length())
            marks["attention_mask"] = nn.functional.pad(prompt, (0, end - prompt.shape[1]), value=True)
            if getattr(self.stack.config, "type_vocab_size", 0) > 1:
                in_phrase = torch.arange(end - inputs.shape[1], end, device=inputs.device) >= prompt.shape[1]
                marks["token_type_ids"] = in_phrase.long().expand(len(inputs), -1)
        return self.stack(
            inputs_embeds=inputs,
            encoder_hidden_states=context.seats.own(context.tensors[0]),
            encoder_attention_mask=context.seats.own(context.mask),
            cache=cache,
            use_cache=cache is not None,
            **marks,
        ).last_hidden_state


DecoderBody = TransformerDecoder | PretrainedDecoder
