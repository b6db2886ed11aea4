"""Which choices keep a program well formed, for all beams at once.

A program declares its unknowns, then writes equations, then (with candidates) `arg` and one query, then ends.
Every result of arithmetic is used: exactly once, unless the model reuses results. There is always room left to finish.
"""

from dataclasses import dataclass, fields

import torch
from torch import Tensor

from ..algebra.operators import GREATER, TAR, VAR, Kind
from ..layers.operands import TRIMS, OperandTable

_KINDS = list(Kind)


@dataclass
class Progress:
    """Each tensor has an entry for each of n hypotheses."""

    may_declare: Tensor  # (n, 2): VAR, TAR
    needs_declaration: Tensor  # (n,): the row has no unknowns but those it declares
    unused: Tensor  # (n, max_steps): results of arithmetic that nothing has taken yet
    declared: Tensor  # (n, max_steps)
    reusable: Tensor  # (n, max_steps): what any number of later steps may take
    last_kind: Tensor  # (n,)
    is_noun: Tensor  # (n,)
    has_equation: Tensor  # (n,)
    last_position: Tensor  # (n,): where the last candidate ended, in the operand table

    def select(self, index: Tensor) -> "Progress":
        return Progress(*(getattr(self, each.name)[index] for each in fields(self)))


class Grammar:
    def __init__(self, table: OperandTable, may_declare: Tensor, needs_declaration: Tensor) -> None:
        self.table = table
        self.step = 0
        device, count = may_declare.device, len(may_declare)
        self.results = torch.tensor([_KINDS.index(each.result) for each in table.operators], device=device)
        self.operands = torch.tensor(
            [[_KINDS.index(kind) for kind in each.operands or (Kind.NOTHING,) * 2] for each in table.operators],
            device=device,
        )
        no = torch.zeros(count, dtype=torch.bool, device=device)
        no_steps = no[:, None].repeat(1, table.max_steps)
        nothing = torch.full((count,), _KINDS.index(Kind.NOTHING), device=device)
        self.progress = Progress(
            may_declare, needs_declaration, no_steps, no_steps, no_steps, nothing, no, no, no.long()
        )

    def _spare_steps(self) -> Tensor:
        """Steps left over after the shortest way to finish."""
        now = self.progress
        equations = torch.maximum(now.unused.sum(dim=1), (~now.has_equation).long())
        return self.table.max_steps - self.step - (equations + 2 * now.is_noun + 1)

    def operator_mask(self) -> Tensor:
        """(n, operators)"""
        now, spare = self.progress, self._spare_steps()
        last = {kind: now.last_kind == index for index, kind in enumerate(_KINDS)}
        declared = now.declared.sum(dim=1)
        has_unknowns = ~now.needs_declaration | (declared > now.is_noun.long())  # a comparison needs two
        in_equations = has_unknowns & ~last[Kind.LIST] & ~last[Kind.NOUN]
        is_closed = last[Kind.EQUATION] & ~now.unused.any(dim=1)
        by_result = {
            Kind.NOTHING: last[Kind.NOUN] | (is_closed & ~now.is_noun),
            Kind.VALUE: in_equations & (spare >= 2),
            Kind.EQUATION: in_equations & ((spare > 0) | ~is_closed),
            Kind.UNKNOWN: (declared == self.step) & (declared < self.table.max_unknowns) & (spare >= 3),
            Kind.LIST: is_closed & now.is_noun,
            Kind.NOUN: last[Kind.LIST],
        }
        mask = torch.stack([by_result[each.result] for each in self.table.operators], dim=1)
        mask[:, self.table.operators.index(VAR)] &= now.may_declare[:, 0] & ~now.is_noun
        mask[:, self.table.operators.index(TAR)] &= now.may_declare[:, 1] & (now.is_noun | (self.step == 0))
        if GREATER in self.table.operators:
            mask[:, self.table.operators.index(GREATER)] &= now.is_noun
        return mask

    def takes_nothing(self, operators: Tensor) -> Tensor:
        return self.operands[operators, 0] == _KINDS.index(Kind.NOTHING)

    def operand_mask(self, operators: Tensor, first: Tensor | None, width: int) -> Tensor:
        """(n, width), for the first operand or, given `first` (n,), the second."""
        now, table = self.progress, self.table
        kind = self.operands[operators, int(first is not None)][:, None]
        index = torch.arange(width, device=operators.device)
        after_steps = (table.steps_start, width - table.positions_start)
        unused = torch.nn.functional.pad(now.unused, after_steps)
        values = (index < table.steps_start) | torch.nn.functional.pad(now.reusable, after_steps)
        if first is None:
            must_close = (self._spare_steps() <= 0) & now.unused.any(dim=1)
            values = unused | (values & ~must_close[:, None])
            starts_token = (index - table.positions_start) % TRIMS == 0
            positions = (index >= table.positions_start) & (index > now.last_position[:, None]) & starts_token
        else:
            values = values | (unused & (index != first[:, None]))
            positions = index >= first[:, None]
        return (
            (kind == _KINDS.index(Kind.VALUE)) & values
            | (kind == _KINDS.index(Kind.POSITION)) & positions
            | (kind == _KINDS.index(Kind.LIST)) & (index == table.steps_start + self.step - 1)
            | (kind == _KINDS.index(Kind.NOTHING)) & (index == 0)
        )

    def advance(self, steps: Tensor) -> None:
        """steps: (n, 3)"""
        now, kind = self.progress, self.results[steps[:, 0]]
        index = torch.arange(self.table.max_steps, device=steps.device)
        taken = (steps[:, 1:, None] == index + self.table.steps_start).any(dim=1)
        is_current = index == self.step
        is_target = steps[:, 0] == self.table.operators.index(TAR)
        computes = is_current & (kind == _KINDS.index(Kind.VALUE))[:, None]
        declares = is_current & (kind == _KINDS.index(Kind.UNKNOWN))[:, None]
        self.progress = Progress(
            now.may_declare,
            now.needs_declaration,
            now.unused & ~taken | computes,
            now.declared | declares,
            now.reusable | declares | (computes & self.table.reuse_results),
            kind,
            now.is_noun | is_target,
            now.has_equation | (kind == _KINDS.index(Kind.EQUATION)),
            torch.where(is_target, steps[:, 2], now.last_position),
        )
        self.step += 1
