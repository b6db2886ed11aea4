"""Tells the expression decoder what it has not used yet, which it is slow to learn from attention alone."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..algebra.operators import Kind
from .operands import OperandTable
from .seats import Seats

_MOST_COUNTED = 4


def _first(mask: Tensor) -> Tensor:
    return mask & (mask.cumsum(dim=-1) == 1)


class Coverage(nn.Module):
    """An entry of the operand table is pending if it is an unknown, a number or a result that no step has taken."""

    def __init__(self, table: OperandTable, hidden_size: int, input_size: int) -> None:
        super().__init__()
        self.table = table
        self.group_sizes = [table.unknowns_start, table.max_unknowns, table.max_numbers, table.max_steps]
        self.count_embedding = nn.Embedding(3 * (_MOST_COUNTED + 1), input_size)
        self.next_number_gate = nn.Embedding(1, hidden_size)
        self.preferences = nn.ModuleList(nn.Linear(2 * hidden_size, 3 * 4) for _ in range(2))

    def pending(self, exists: Tensor, previous: Tensor) -> Tensor:
        """(n, steps, positions_start) before each step. exists: (n, table width); previous: (n, steps, 3)."""
        table, steps, device = self.table, previous.shape[1], previous.device
        index = torch.arange(table.positions_start, device=device)
        taken = (previous[..., 1:, None] == index).any(dim=2).cumsum(dim=1) > 0
        gives_value = torch.tensor(
            [each.result in (Kind.VALUE, Kind.UNKNOWN) for each in table.operators], device=device
        )
        results = F.pad(gives_value[previous[:, 1:, 0]], (0, table.max_steps - steps + 1))
        offered = torch.cat([exists[:, : table.steps_start], results], dim=1) & (index >= table.unknowns_start)
        return offered[:, None] & ~taken & (index < table.steps_start + torch.arange(steps, device=device)[:, None])

    def summary(self, pending: Tensor, vectors: Tensor, seats: Seats) -> Tensor:
        """For each step's input: how much is pending, and the next number. vectors: (problems, table, hidden)."""
        groups = pending.split(self.group_sizes, dim=-1)[1:]
        counts = [each.sum(dim=-1).clamp(max=_MOST_COUNTED) + i * (_MOST_COUNTED + 1) for i, each in enumerate(groups)]
        numbers = vectors[:, self.table.numbers_start : self.table.steps_start]
        number = seats.products(_first(groups[1]).to(vectors.dtype), numbers.mT)
        return 8 * (self.count_embedding(torch.stack(counts)).sum(dim=0) + number * self.next_number_gate.weight)

    def bias(self, pending: Tensor, given: Tensor, first: Tensor | None) -> Tensor:
        """Logits for being pending, first, last or used, in each group. given: (n, steps, 2 * hidden)."""
        if first is not None:
            pending = pending & (torch.arange(pending.shape[-1], device=first.device) != first[..., None])
        constants, *groups = pending.split(self.group_sizes, dim=-1)
        weights = self.preferences[first is not None](given).float().unflatten(-1, (3, 4, 1)).unbind(dim=2)
        parts = [
            (torch.stack([each, _first(each), _first(each.flip(-1)).flip(-1), ~each], dim=2) * weight).sum(dim=2)
            for each, weight in zip(groups, weights, strict=True)
        ]
        return torch.cat([constants.float(), *parts], dim=-1)
