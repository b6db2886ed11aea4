"""Runs a BERT encoder on sequences laid end to end, so that only its attention sees any padding."""

from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

PACKED_ATTENTION = "eptx_packed"
_CACHED_TOKENS = 1280  # beyond about this many at once, the activations leave a CPU's cache


@dataclass
class _Layout:
    mask: Tensor  # (sequences, length)
    tokens: Tensor  # (sequences, length): where each cell of the padded form is in the packed one
    cells: Tensor  # (tokens,): the reverse

    @classmethod
    def of(cls, lengths: list[int], device: torch.device) -> "_Layout":
        mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        tokens = mask.flatten().cumsum(dim=0).view_as(mask) - 1
        return cls(mask.to(device), tokens.to(device), mask.flatten().nonzero()[:, 0].to(device))

    def padded(self, packed: Tensor) -> Tensor:
        """(tokens, ...) -> (sequences, length, ...)"""
        return packed.index_select(0, self.tokens.flatten()).unflatten(0, self.tokens.shape)

    def packed(self, padded: Tensor) -> Tensor:
        """(sequences, length, ...) -> (1, tokens, ...)"""
        return padded.flatten(0, 1).index_select(0, self.cells)[None]


def _attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """query, key, value: (1, heads, tokens, head size) if `options` has a layout, and else as for plain attention."""
    layout: _Layout | None = options.pop("layout", None)
    if not layout:
        return sdpa_attention_forward(module, query, key, value, mask, **options)
    query, key, value = (layout.padded(each[0].transpose(0, 1)).transpose(1, 2) for each in (query, key, value))
    mixed, _ = sdpa_attention_forward(module, query, key, value, layout.mask[:, None, None], **options)
    return layout.packed(mixed), None


AttentionInterface.register(PACKED_ATTENTION, _attention)
AttentionMaskInterface.register(PACKED_ATTENTION, sdpa_mask)


def _groups(lengths: list[int], device: torch.device) -> list[list[int]]:
    """Rows of like length, in even groups that fit a CPU's cache."""
    order, total = sorted(range(len(lengths)), key=lengths.__getitem__), sum(lengths)
    count = 1 + total // _CACHED_TOKENS if device.type == "cpu" else 1
    ends = dict(zip(order, accumulate(lengths[row] for row in order), strict=True))
    return [list(rows) for _, rows in groupby(order, key=lambda row: (ends[row] - 1) * count // total)]


def encode_packed(encoder: PreTrainedModel, input_ids: Tensor, lengths: list[int]) -> Tensor:
    """What `encoder`, set to `PACKED_ATTENTION`, gives for a padded batch: (batch, length, hidden)."""
    device = input_ids.device
    states = torch.zeros(*input_ids.shape, encoder.config.hidden_size, dtype=encoder.dtype, device=device)
    for rows in _groups(lengths, device):
        layout = _Layout.of([lengths[row] for row in rows], device)
        length = layout.mask.shape[1]
        ids = layout.packed(input_ids[rows, :length])
        found = encoder(
            input_ids=ids, position_ids=layout.cells[None] % length, token_type_ids=torch.zeros_like(ids), layout=layout
        ).last_hidden_state
        states[rows, :length] = layout.padded(found[0]).to(states.dtype)
    return states
