"""Runs a BERT encoder on sequences laid end to end, so that a CPU computes next to no padding."""

from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from .inputs import TokenBatch

PACKED_ATTENTION = "eptx_packed"
_CACHED_TOKENS = 1280  # beyond about this many at once, the activations leave a CPU's cache


def _attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """query, key, value: (1, heads, tokens, head size) if `options` has `runs`, and else as for plain attention.

    A run is (sequences, length): neighbours of one length, which attend as a batch with no mask.
    """
    runs: list[tuple[int, int]] | None = options.pop("runs", None)
    if not runs:
        return sdpa_attention_forward(module, query, key, value, mask, **options)
    sizes = [count * length for count, length in runs]
    pieces = (each.transpose(1, 2).squeeze(0).split(sizes) for each in (query, key, value))
    mixed = []
    for run, *inputs in zip(runs, *pieces, strict=True):
        batch = (each.unflatten(0, run).transpose(1, 2) for each in inputs)  # (sequences, heads, length, head size)
        mixed.append(sdpa_attention_forward(module, *batch, None, **options)[0].flatten(0, 1))
    return torch.cat(mixed)[None], None


AttentionInterface.register(PACKED_ATTENTION, _attention)
AttentionMaskInterface.register(PACKED_ATTENTION, sdpa_mask)


def _groups(lengths: list[int]) -> list[list[int]]:
    """Rows by length, in groups that fit a CPU's cache."""
    groups: list[list[int]] = []
    room = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if lengths[row] > room:
            groups.append([])
            room = _CACHED_TOKENS
        groups[-1].append(row)
        room -= lengths[row]
    return groups


def _encode_together(encoder: PreTrainedModel, sequences: list[Tensor]) -> tuple[Tensor, ...]:
    """Each (length,) -> (length, hidden)"""
    lengths, ids = list(map(len, sequences)), torch.cat(sequences)[None]
    states = encoder(
        input_ids=ids,
        position_ids=torch.cat(list(map(torch.arange, lengths)))[None],
        token_type_ids=torch.zeros_like(ids),
        runs=[(len(list(alike)), length) for length, alike in groupby(lengths)],
    ).last_hidden_state
    return states.squeeze(0).split(lengths)


def encode_packed(encoder: PreTrainedModel, tokens: TokenBatch) -> Tensor:
    """What `encoder`, set to `PACKED_ATTENTION`, gives for a padded batch: (batch, length, hidden)."""
    states: dict[int, Tensor] = {}
    for rows in _groups(tokens.lengths):
        sequences = [tokens.input_ids[row, : tokens.lengths[row]] for row in rows]
        states.update(zip(rows, _encode_together(encoder, sequences), strict=True))
    packed = torch.cat([states[row] for row in sorted(states)])
    return packed.new_zeros(*tokens.mask.shape, packed.shape[1]).index_put_((tokens.mask,), packed)
