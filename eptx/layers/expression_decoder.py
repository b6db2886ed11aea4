"""The expression-pointer decoder: each step picks an operator and points at its operands."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..algebra.operators import FIND, ORD, TAR
from ..algebra.system import System
from ..configuration_shared import SolverConfig
from ..records import Reading
from .backbones import DecoderBody
from .coverage import Coverage
from .inputs import pad
from .operands import MAX_CANDIDATE_TOKENS, TRIMS, OperandTable
from .seats import Seats
from .transformer import Context, NativeGELU, TransformerDecoder, normalised, position_encoding

IGNORE = -100
_QUESTION_TOKENS = 10
MASKED = -1e4  # finite, so that a row with no allowed choice gives no NaN


@dataclass
class Memory:
    """One encoding of a problem for the decoder to read. If it includes the original text, that comes first."""

    states: Tensor  # (batch, length, hidden)
    mask: Tensor  # (batch, length)
    numbers: Tensor  # (batch, numbers, hidden)
    number_mask: Tensor  # (batch, numbers)
    unknowns: Tensor  # (batch, unknowns, hidden)
    unknown_mask: Tensor  # (batch, unknowns)
    position_mask: Tensor  # (batch, text length or 0, TRIMS): where a candidate may begin and end

    def select(self, rows: Tensor) -> "Memory":
        return Memory(*(getattr(self, each.name).index_select(0, rows) for each in fields(self)))


@dataclass
class Prepared:
    """All that depends on the problem alone, computed once for every step and beam."""

    context: Context
    operators: Tensor  # (operators, hidden)
    vectors: Tensor  # (batch, positions_start + text length, hidden): operands as inputs
    keys: Tensor  # (batch, steps_start + text length * TRIMS, pointer): operands as targets, but for the steps
    exists: Tensor  # (batch, positions_start + text length * TRIMS)
    rank_logits: Tensor  # (batch, constants or 0)

    @property
    def seats(self) -> Seats:
        return self.context.seats

    def read_by(self, owners: Tensor) -> "Prepared":
        """For programs of the problems `owners`."""
        context, kept = self.context.read_by(owners)
        tensors = self.vectors, self.keys, self.exists, self.rank_logits
        return Prepared(context, self.operators, *(each if kept is None else each[kept] for each in tensors))

    def select(self, rows: Tensor) -> "Prepared":
        context = Context(self.context.mask[rows], [each[rows] for each in self.context.tensors])
        tensors = self.vectors, self.keys, self.exists, self.rank_logits
        return Prepared(context, self.operators, *(each[rows] for each in tensors))


@dataclass
class StepStates:
    """The decoder's state before each of its latest steps."""

    hidden: Tensor  # (n, steps, hidden)
    step_keys: Tensor  # (n, all earlier steps, pointer): their results as targets
    pending: Tensor  # (n, steps, positions_start or 0): see Coverage

    def select(self, index: Tensor) -> "StepStates":
        return StepStates(self.hidden[index], self.step_keys[index], self.pending[index])


def _pad_entries(tensor: Tensor, count: int) -> Tensor:
    return F.pad(tensor, (0, 0) * (tensor.dim() - 2) + (0, count - tensor.shape[1]))


class ExpressionDecoder(nn.Module):
    """With `sequential_operands`, an operand is chosen knowing the operator and the operand before it."""

    def __init__(self, config: SolverConfig, body: DecoderBody | None = None) -> None:
        super().__init__()
        hidden_size = config.encoder_config.hidden_size
        pointer_size = config.pointer_size or hidden_size
        self.config = config
        self.body = body = body or TransformerDecoder(config, config.decoder_layers, config.share_decoder_layers)
        self.table = table = OperandTable.of(config)
        self.sequential = config.sequential_operands
        self.scale = hidden_size**0.5
        self.coverage = Coverage(table, hidden_size, body.input_size) if config.track_coverage else None
        self.rank_head = nn.Linear(hidden_size, len(table.constants), bias=False) if config.rank_from_question else None
        self.operator_embedding = nn.Embedding(len(table.operators), hidden_size)
        self.constant_embedding = nn.Embedding(len(table.constants), hidden_size)
        self.source_embedding = nn.Embedding(5, hidden_size)
        self.operator_norm = nn.LayerNorm(hidden_size)
        self.operand_norm = nn.LayerNorm(hidden_size)
        self.step_input = nn.Linear(3 * hidden_size, body.input_size)
        self.operator_head = nn.Linear(hidden_size, len(table.operators))
        self.operand_queries = nn.ModuleList(
            nn.Sequential(
                nn.Linear(parts * hidden_size, 2 * pointer_size),
                NativeGELU(),
                nn.Linear(2 * pointer_size, pointer_size),
            )
            if self.sequential
            else nn.Linear(hidden_size, pointer_size)
            for parts in (2, 3)
        )
        self.operand_key = nn.Linear(hidden_size, pointer_size)
        self.step_key = nn.Linear(hidden_size, pointer_size)
        self.noun_key = nn.Linear(hidden_size, TRIMS * pointer_size)
        self.noun_length_bias = nn.Embedding(MAX_CANDIDATE_TOKENS, 1)

    def prepare(self, memory: Memory, operator_words: Tensor | None = None, context: Context | None = None) -> Prepared:
        """`operator_words` (operators, hidden) are pretrained embeddings that the learned ones adjust.

        `context` is that of `memory`, if it is already known.
        """
        table, (count, text_length, _) = self.table, memory.position_mask.shape
        tokens = memory.states[:, :text_length]
        constants = self.constant_embedding.weight * self.scale
        steps = position_encoding(table.max_steps, tokens.shape[-1], constants)
        sources = self.source_embedding.weight * self.scale
        parts = constants, memory.unknowns, memory.numbers, steps, tokens
        vectors = [self.operand_norm(part + source) for part, source in zip(parts, sources, strict=True)]

        def static(constant_part: Tensor, unknown_part: Tensor, number_part: Tensor) -> list[Tensor]:
            constant_part = constant_part.expand(count, *constant_part.shape)
            return [
                constant_part,
                _pad_entries(unknown_part, table.max_unknowns),
                _pad_entries(number_part, table.max_numbers),
            ]

        noun_keys = self.noun_key(tokens).unflatten(-1, (TRIMS, -1)).flatten(1, 2)
        always = memory.mask.new_ones(count, table.max_steps)
        operators = self.operator_embedding.weight * self.scale
        if operator_words is not None:
            operators = operators + normalised(operator_words)
        return Prepared(
            context or self.body.remember(memory.states, memory.mask),
            operators,
            torch.cat([*static(*vectors[:3]), vectors[3].expand(count, -1, -1), vectors[4]], dim=1),
            torch.cat([*static(*map(self.operand_key, vectors[:3])), noun_keys], dim=1),
            torch.cat(
                [
                    *static(memory.mask.new_ones(len(constants)), memory.unknown_mask, memory.number_mask),
                    always,
                    memory.position_mask.flatten(1),
                ],
                dim=1,
            ),
            self._rank_logits(tokens, memory.position_mask[..., 0]),
        )

    def _rank_logits(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Reads "most" or "least" off the text's last words, which attention takes thousands of steps to find."""
        if not self.rank_head or not tokens.shape[1]:
            return tokens.new_zeros(len(tokens), 0)
        nearness = torch.exp(-mask.flip(1).cumsum(dim=1).flip(1) / _QUESTION_TOKENS) * mask
        weights = nearness - mask * nearness.sum(dim=1, keepdim=True) / mask.sum(dim=1, keepdim=True).clamp(min=1)
        return 2 * self.rank_head(normalised((weights[:, None].to(tokens.dtype) @ tokens)[:, 0]))

    def _operand_vectors(self, prepared: Prepared, operands: Tensor) -> Tensor:
        """(n, steps) -> (n, steps, hidden)"""
        start = self.table.positions_start
        index = torch.where(operands >= start, start + (operands - start) // TRIMS, operands)
        return prepared.seats.look_up(prepared.vectors, index)

    def decode(
        self, prepared: Prepared, previous: Tensor, cache: Any = None, before: StepStates | None = None
    ) -> StepStates:
        """previous: (n, steps, 3), the step before each, where END stands before the first.

        Given the `cache` and the states of the call `before`, only the last step is computed.
        """
        start = previous.shape[1] - 1 if before else 0
        positions = position_encoding(previous.shape[1], prepared.vectors.shape[-1], prepared.vectors)[start:]
        operators = self.operator_norm(F.embedding(previous[:, start:, 0], prepared.operators) + positions)
        operands = [self._operand_vectors(prepared, previous[:, start:, place]) for place in (1, 2)]
        inputs = self.step_input(torch.cat([operators, *operands], dim=-1))
        pending = previous[:, start:, :0]
        if self.coverage:
            pending = self.coverage.pending(prepared.seats.own(prepared.exists), previous)[:, start:]
            inputs = inputs + self.coverage.summary(pending, prepared.vectors, prepared.seats)
        hidden = self.body(inputs, prepared.context, cache)
        step_keys = (
            torch.cat([before.step_keys, self.step_key(hidden)], dim=1) if before else self.step_key(hidden[:, 1:])
        )
        return StepStates(hidden, step_keys, pending)

    def operator_log_probs(self, hidden: Tensor) -> Tensor:
        return self.operator_head(hidden).float().log_softmax(dim=-1)

    def operand_log_probs(
        self, prepared: Prepared, states: StepStates, operators: Tensor, first: Tensor | None
    ) -> Tensor:
        """(n, steps, table width), for the first operand or, given `first`, the second.

        operators, first: (n, steps).
        """
        hidden, step_keys = states.hidden, states.step_keys
        table, steps = self.table, hidden.shape[1]
        given = [hidden, F.embedding(operators, prepared.operators)]
        given += [] if first is None else [self._operand_vectors(prepared, first)]
        queries = (
            self.operand_queries[first is not None](torch.cat(given, dim=-1) if self.sequential else hidden)
            * step_keys.shape[-1] ** -0.5
        )
        fixed = prepared.seats.products(queries, prepared.keys)
        earlier = F.pad(queries @ step_keys.mT, (0, table.max_steps - step_keys.shape[1]))
        logits = torch.cat([fixed[..., : table.steps_start], earlier, fixed[..., table.steps_start :]], dim=-1).float()
        if first is not None and prepared.rank_logits.shape[1]:
            ranks = prepared.seats.own(prepared.rank_logits)[:, None]
            is_query = (operators == table.operators.index(ORD)) | (operators == table.operators.index(FIND))
            logits = logits + F.pad(ranks * is_query[..., None], (0, logits.shape[-1] - ranks.shape[-1]))
        if self.coverage:
            preferred = self.coverage.bias(states.pending, torch.cat(given[:2], dim=-1), first)
            logits = logits + F.pad(preferred, (0, logits.shape[-1] - table.positions_start))

        index = torch.arange(logits.shape[-1], device=logits.device)
        current = torch.arange(step_keys.shape[1] + 1 - steps, step_keys.shape[1] + 1, device=logits.device)
        allowed = index < table.steps_start + current[:, None]  # (steps, width)
        if logits.shape[-1] > table.positions_start:
            points_at_text = (operators == table.operators.index(TAR))[..., None]
            in_text = index >= table.positions_start
            if first is not None:
                length = (index - first[..., None]) // TRIMS
                in_text = in_text & (length >= 0) & (length < MAX_CANDIDATE_TOKENS)
                bias = self.noun_length_bias(length.clamp(0, MAX_CANDIDATE_TOKENS - 1))[..., 0] * self.scale
                logits = logits + bias * points_at_text
            allowed = torch.where(points_at_text, in_text, allowed)
        allowed = allowed & prepared.seats.own(prepared.exists)[:, None]
        return logits.masked_fill(~allowed, MASKED).log_softmax(dim=-1)

    def results(self, prepared: Prepared, programs: Tensor) -> StepStates:
        """programs: (n, steps, 3). The state before each step is also the vector of the result before it."""
        return self.decode(prepared, F.pad(programs[:, :-1].clamp(min=0), (0, 0, 1, 0)))

    def forward(
        self, prepared: Prepared, programs: Tensor, smoothing: float = 0.0, query_weight: float = 1.0
    ) -> tuple[Tensor, Tensor]:
        """Each program's log probability (n,), and the state after each step but END (n, steps - 1, hidden).

        With `smoothing`, the former is minus the smoothed loss.
        programs: (n, steps, 3), padded with IGNORE. `query_weight` stresses the choice of a rank: one
        token of many, on which the whole answer turns.
        """
        steps = programs.clamp(min=0)
        states = self.results(prepared, programs)
        operators, first, _ = steps.unbind(dim=-1)
        is_step = programs[..., 0] != IGNORE
        has_operands = (
            is_step
            & torch.tensor([bool(each.operands) for each in self.table.operators], device=steps.device)[operators]
        )
        heads = (
            (self.operator_log_probs(states.hidden), is_step),
            (self.operand_log_probs(prepared, states, operators, None), has_operands),
            (self.operand_log_probs(prepared, states, operators, first), has_operands),
        )
        weights = torch.where(operators == self.table.operators.index(ORD), query_weight, 1.0)
        total = torch.zeros(len(programs), device=steps.device)
        for place, (log_probs, counts) in enumerate(heads):
            chosen = log_probs.gather(-1, steps[..., place, None])[..., 0]
            if smoothing:
                possible = log_probs > MASKED / 2
                chosen = (1 - smoothing) * chosen + smoothing * (log_probs * possible).sum(-1) / possible.sum(-1)
            total = total + (chosen * counts * weights).sum(dim=1)
        return total, states.hidden[:, 1:]

    def loss(self, prepared: Prepared, systems: Sequence[System], readings: Sequence[Reading]) -> tuple[Tensor, Tensor]:
        """Summed over the problems, and with the states that `forward` gives."""
        encoded = [self.table.encode(system, each.offsets) for system, each in zip(systems, readings, strict=True)]
        programs = pad(encoded, (IGNORE,) * 3, prepared.keys.device)
        log_probs, steps = self(prepared, programs, self.config.label_smoothing, self.config.query_loss_weight)
        if self.config.as_published:  # a mean over the steps, each of which is three tokens
            log_probs = log_probs * len(encoded) / sum(map(len, encoded))
        return -log_probs.sum(), steps
