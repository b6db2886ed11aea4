"""The expression decoder as a search state: an operator, an operand and an operand are chosen in turn."""

import torch
from torch import Tensor

from ..algebra.operators import END
from ..layers.expression_decoder import MASKED, ExpressionDecoder, Prepared
from .grammar import Grammar
from .search import NEVER


class ProgramSearch:
    def __init__(self, decoder: ExpressionDecoder, prepared: Prepared, grammar: Grammar) -> None:
        self.decoder = decoder
        self.grammar = grammar
        self.cache = decoder.body.new_cache()
        count, device = len(prepared.keys), prepared.keys.device
        self.place = 0
        self.prepared = prepared
        # Each of these has an entry for each hypothesis.
        self.steps = torch.zeros(count, 2, 3, dtype=torch.long, device=device)  # the last is being chosen
        self.states = decoder.decode(prepared, self.steps[:, :1], self.cache)
        self.cache_rows = torch.arange(count, device=device)  # the cache is reordered once a step

    def _start_next_step(self) -> None:
        self.grammar.advance(self.steps[:, -1])
        self.cache.reorder_cache(self.cache_rows)
        self.cache_rows = torch.arange(len(self.steps), device=self.steps.device)
        self.states = self.decoder.decode(self.prepared, self.steps, self.cache, self.states)
        self.steps = torch.nn.functional.pad(self.steps, (0, 0, 0, 1))
        self.place = 0

    def log_probs(self) -> Tensor:
        if self.place == 3:
            self._start_next_step()
        if self.place == 0:
            log_probs = self.decoder.operator_log_probs(self.states.hidden)[:, 0]
            allowed = self.grammar.operator_mask()
        else:
            operators, first = self.steps[:, -1:, 0], self.steps[:, -1:, 1] if self.place == 2 else None
            log_probs = self.decoder.operand_log_probs(self.prepared, self.states, operators, first)[:, 0]
            log_probs = log_probs.masked_fill(self.grammar.takes_nothing(operators), 0.0)
            allowed = self.grammar.operand_mask(
                operators[:, 0], None if first is None else first[:, 0], log_probs.shape[-1]
            )
            allowed &= log_probs > MASKED / 2
        return log_probs.masked_fill(~allowed, NEVER)

    def ends(self, choices: Tensor) -> Tensor:
        return (choices == self.decoder.table.operators.index(END)) & (self.place == 0)

    def advance(self, parents: Tensor, choices: Tensor, same_rows: bool) -> None:
        if not same_rows:
            self.prepared = self.prepared.read_by(self.prepared.seats.owners_of(parents))
        self.steps, self.cache_rows = self.steps[parents], self.cache_rows[parents]
        self.states, self.grammar.progress = self.states.select(parents), self.grammar.progress.select(parents)
        self.steps[:, -1, self.place] = choices
        self.place += 1
