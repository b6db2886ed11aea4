"""Tokenised problems as padded tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from ..algebra.system import Span
from ..records import Reading, Tokens
from .operands import TRIMS


def pad(rows: Sequence[Sequence[object]], filler: object, device: torch.device | None = None, width: int = 0) -> Tensor:
    width = max(width, *map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], dtype=torch.long, device=device)


def join(first: Tokens, second: Tokens) -> Tokens:
    """[CLS] first [SEP] second [SEP]. A quantity that both mention is pointed at in the second."""
    shift = len(first.ids) - 1

    def moved(spans: list[Span]) -> list[Span]:
        return [(start + shift, end + shift) if end else (0, 0) for start, end in spans]

    numbers = moved(second.numbers) if second.numbers else first.numbers
    return Tokens(first.ids + second.ids[1:], numbers, moved(second.unknowns), len(first.ids))


@dataclass
class TokenBatch:
    input_ids: Tensor  # (batch, length)
    mask: Tensor  # (batch, length)
    segments: Tensor | None  # (batch, length), if there are two
    number_spans: Tensor  # (batch, at least 1, 2)
    unknown_spans: Tensor  # (batch, at least 1, 2)
    lengths: list[int]

    @classmethod
    def of(cls, sequences: Sequence[Tokens], pad_id: int, device: torch.device | None = None) -> "TokenBatch":
        input_ids = pad([each.ids for each in sequences], pad_id, device)
        positions = torch.arange(input_ids.shape[1], device=device)
        lengths = [len(each.ids) for each in sequences]
        boundaries = torch.tensor([each.first_segment or len(positions) for each in sequences], device=device)
        return cls(
            input_ids,
            positions < torch.tensor(lengths, device=device)[:, None],
            (positions >= boundaries[:, None]).long() if sequences[0].first_segment else None,
            pad([each.numbers for each in sequences], (0, 0), device, width=1),
            pad([each.unknowns for each in sequences], (0, 0), device, width=1),
            lengths,
        )

    def to(self, device: torch.device, non_blocking: bool = False) -> "TokenBatch":
        tensors: dict[str, Any] = {name: value for name, value in vars(self).items() if isinstance(value, Tensor)}
        return replace(self, **{name: value.to(device, non_blocking=non_blocking) for name, value in tensors.items()})


def span_means(states: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
    """(batch, length, hidden) over (batch, n, 2) -> means (batch, n, hidden), and which spans exist (batch, n)."""
    positions = torch.arange(states.shape[1], device=states.device)
    inside = (positions >= spans[..., :1]) & (positions < spans[..., 1:])
    return inside.to(states.dtype) @ states / inside.sum(dim=-1, keepdim=True).clamp(min=1), spans[..., 1] > 0


def position_mask(readings: Sequence[Reading], device: torch.device, needed: bool) -> Tensor:
    """(batch, length, TRIMS): the trims that leave something of each token. Unless `needed`, the length is 0."""
    if not needed:
        return torch.zeros(len(readings), 0, TRIMS, dtype=torch.bool, device=device)
    sizes = pad([[end - start for start, end in each.offsets] for each in readings], 0, device)
    return torch.arange(TRIMS, device=device) < sizes[..., None]
