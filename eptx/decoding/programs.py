"""Writes programs for a batch of problems, and scores given ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import torch

from ..algebra.program import ProgramError, to_system
from ..configuration_shared import SolverConfig
from ..layers.expression_decoder import IGNORE, ExpressionDecoder, Prepared
from ..layers.inputs import pad
from ..records import Proposal, Reading
from .grammar import Grammar
from .program_search import ProgramSearch
from .search import beam_search, check_interval

_SCORED_TOGETHER = 64


@dataclass
class ProgramWriter:
    config: SolverConfig
    decoder: ExpressionDecoder

    def search(
        self, prepared: Prepared, readings: Sequence[Reading], counts: Sequence[int], view: str
    ) -> list[list[Proposal]]:
        """`counts` are the unknowns that each problem has without declaring any."""
        table, device = self.decoder.table, prepared.keys.device
        declares = torch.tensor(counts, device=device) == 0
        may_declare = torch.stack([declares & table.declares_unknowns, declares & self.config.noun_operators], dim=1)
        state = ProgramSearch(self.decoder, prepared, Grammar(table, may_declare, declares))
        margin = self.config.beam_margin or float("inf")
        found = beam_search(
            state, self.config.program_beams, 3 * table.max_steps, margin, 3 * check_interval(device) // 2
        )
        proposals: list[list[Proposal]] = [[] for _ in readings]
        for row, hypotheses in enumerate(found):
            for score, choices in hypotheses:
                program = table.decode(choices, readings[row].offsets)
                padded = [*choices, 0, 0]
                steps = tuple((padded[i], padded[i + 1], padded[i + 2]) for i in range(0, 3 * len(program), 3))
                with suppress(ProgramError):  # the grammar can't see that reused results make too large a tree
                    system = to_system(program, counts[row])
                    proposals[row].append(Proposal(system, steps, {view: score}, program=tuple(program)))
        return proposals

    def score(self, prepared: Prepared, proposals: Sequence[Sequence[Proposal]], view: str) -> None:
        """Adds the log probability under `view` to each proposal that lacks it."""
        device = prepared.keys.device
        waiting = [(row, each) for row, group in enumerate(proposals) for each in group if view not in each.log_probs]
        waiting.sort(key=lambda pair: len(pair[1].steps))
        for start in range(0, len(waiting), _SCORED_TOGETHER):
            rows, chunk = zip(*waiting[start : start + _SCORED_TOGETHER], strict=True)
            programs = pad([each.steps for each in chunk], (IGNORE,) * 3, device)
            scores, _ = self.decoder(prepared.read_by(torch.tensor(rows, device=device)), programs)
            for each, score in zip(chunk, scores.tolist(), strict=True):
                each.log_probs[view] = score
