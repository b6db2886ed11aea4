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

    def forward(self, inputs: Tensor, context: Context, cache: EncoderDecoderCache | None = None) -> Tensor:
        """(rows * beams, steps, input_size) -> (rows * beams, steps, hidden)."""
        beams = len(inputs) // len(context.mask)
        return self.stack(
            inputs_embeds=inputs,
            encoder_hidden_states=context.tensors[0].repeat_interleave(beams, dim=0),
            encoder_attention_mask=context.mask.repeat_interleave(beams, dim=0),
            cache=cache,
            use_cache=cache is not None,
        ).last_hidden_state


DecoderBody = TransformerDecoder | PretrainedDecoder


def _pack(lengths: list[int]) -> tuple[list[int], int, int]:
    """First fit, longest first: where each sequence starts in the flattened rows, their count and their width."""
    best: tuple[list[int], int, int] | None = None
    for width in range(max(lengths), max(lengths) + 48, 4):
        filled: list[int] = []
        starts = [0] * len(lengths)
        for index in sorted(range(len(lengths)), key=lambda each: -lengths[each]):
            row = next((row for row, used in enumerate(filled) if used + lengths[index] <= width), len(filled))
            if row == len(filled):
                filled.append(0)
            starts[index] = row * width + filled[row]
            filled[row] += lengths[index]
        if best is None or len(filled) * width < best[1] * best[2]:
            best = starts, len(filled), width
    assert best
    return best


def encode_packed(encoder: PreTrainedModel, input_ids: Tensor, mask: Tensor, lengths: list[int]) -> Tensor:
    """What a BERT encoder gives for a padded batch, (batch, length, hidden), with almost no work spent on padding."""
    starts, rows, width = _pack(lengths)
    device = input_ids.device
    positions = torch.arange(input_ids.shape[1], device=device).expand_as(input_ids)
    spare = rows * width  # all padding is sent to one cell past the end
    places = (torch.tensor(starts, device=device)[:, None] + positions).masked_fill(~mask, spare)

    def packed(values: Tensor) -> Tensor:
        return values.new_zeros(spare + 1).scatter(0, places.flatten(), values.flatten())[:spare].view(rows, width)

    owner = packed(torch.arange(1, len(lengths) + 1, device=device)[:, None].expand_as(input_ids))
    blocks = torch.zeros(rows, 1, width, width, dtype=encoder.dtype, device=device)
    blocks.masked_fill_((owner[:, :, None] != owner[:, None, :])[:, None], torch.finfo(encoder.dtype).min)
    ids = packed(input_ids)
    states = encoder(
        input_ids=ids, attention_mask=blocks, position_ids=packed(positions), token_type_ids=torch.zeros_like(ids)
    ).last_hidden_state
    return states.flatten(0, 1).index_select(0, places.clamp(max=spare - 1).flatten()).unflatten(0, input_ids.shape)
