"""The expression decoder as a search state: an operator, an operand and an operand are chosen in turn."""

import torch
from torch import Tensor

from ..algebra.operators import END, OPERATORS
from .expression_decoder import MASKED, ExpressionDecoder, Prepared
from .grammar import Grammar
from .search import NEVER, flat_rows


class ProgramSearch:
    def __init__(self, decoder: ExpressionDecoder, prepared: Prepared, grammar: Grammar) -> None:
        self.decoder = decoder
        self.prepared = prepared
        self.grammar = grammar
        self.cache = decoder.body.new_cache()
        count, _, pointer_size = prepared.keys.shape
        self.beams = 1
        self.place = 0
        # Each of these has rows * beams entries.
        self.step = torch.zeros(count, 3, dtype=torch.long, device=prepared.keys.device)
        self.hidden = prepared.vectors[:, :1]
        self.step_keys = prepared.keys.new_zeros(count, 0, pointer_size)
        self.cache_rows = torch.arange(count, device=self.step.device)  # the cache is reordered once a step

    def _run_decoder(self) -> None:
        position = self.grammar.step
        if position:
            self.cache.reorder_cache(self.cache_rows)
            self.cache_rows = torch.arange(len(self.step), device=self.step.device)
        inputs = self.decoder.embed(self.prepared, self.step[:, None], position)
        self.hidden = self.decoder.body(inputs, self.prepared.context, self.cache)
        if position:
            self.step_keys = torch.cat([self.step_keys, self.decoder.step_key(self.hidden)], dim=1)

    def log_probs(self) -> Tensor:
        if self.place == 0:
            self._run_decoder()
            log_probs = self.decoder.operator_log_probs(self.hidden)[:, 0]
            allowed = self.grammar.operator_mask()
        else:
            operators, first = self.step[:, 0], self.step[:, 1] if self.place == 2 else None
            log_probs = self.decoder.operand_log_probs(
                self.prepared,
                self.hidden,
                self.step_keys,
                operators[:, None],
                None if first is None else first[:, None],
            )[:, 0]
            log_probs = log_probs.masked_fill(self.grammar.takes_nothing(operators)[:, None], 0.0)
            allowed = self.grammar.operand_mask(operators, first, log_probs.shape[-1]) & (log_probs > MASKED / 2)
        return log_probs.masked_fill(~allowed, NEVER).unflatten(0, (-1, self.beams))

    def _select(self, index: Tensor) -> None:
        self.step, self.hidden, self.step_keys = self.step[index], self.hidden[index], self.step_keys[index]
        self.cache_rows = self.cache_rows[index]
        self.grammar.progress = self.grammar.progress.select(index)

    def advance(self, parents: Tensor, choices: Tensor) -> Tensor:
        self._select(flat_rows(torch.arange(len(parents), device=parents.device), parents, self.beams))
        self.beams = parents.shape[1]
        self.step[:, self.place] = choices.flatten()
        self.place = (self.place + 1) % 3
        if self.place == 0:
            self.grammar.advance(self.step)
        return (self.step[:, 0] == OPERATORS.index(END)).view_as(choices)

    def keep(self, rows: Tensor) -> None:
        self._select(flat_rows(rows, torch.arange(self.beams, device=rows.device), self.beams))
        self.prepared = self.prepared.select(rows)
