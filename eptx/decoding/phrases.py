"""Writes phrases for a batch of problems: for numbers, unknowns, steps and units."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from ..layers.explanation_decoder import Lexicon, Source
from ..layers.expression_decoder import Memory
from ..layers.inputs import TokenBatch
from ..layers.prompting import Prompter
from ..processing_eptx import EPTXProcessor
from ..records import Reading, Role, Slot
from .phrase_search import PhraseSearch
from .search import beam_search, check_interval

Options = list[tuple[float, str]]  # phrases with their log probabilities, best first
_BEAMS_FOR_CLASHES = 6
_LEAST_UNIT_LOG_PROB = -0.9  # a unit that is less likely is left unsaid


def _assign_distinct(options: dict[Slot, Options], taken: set[tuple[int, str]]) -> dict[Slot, str]:
    """The slot that would lose most by giving way chooses first."""

    def regret(slot: Slot) -> float:
        return options[slot][0][0] - options[slot][:2][-1][0]

    chosen = {}
    for slot in sorted(options, key=regret, reverse=True):
        phrases = [phrase for _, phrase in options[slot]]
        chosen[slot] = next((phrase for phrase in phrases if (slot.row, phrase) not in taken), phrases[0])
        taken.add((slot.row, chosen[slot]))
    return chosen


class PhraseWriter:
    def __init__(
        self,
        prompter: Prompter,
        processor: EPTXProcessor,
        tokens: TokenBatch,
        states: Tensor,
        readings: Sequence[Reading],
    ) -> None:
        self.prompter, self.config, self.processor = prompter, prompter.config, processor
        self.tokens, self.states, self.readings = tokens, states, readings

    @cached_property
    def _source(self) -> tuple[Lexicon, Source]:
        return self.prompter.source(self.tokens, self.states)

    def skip_chances(self, text: Memory) -> list[list[float]]:
        """For each number of each problem, the chance that it is irrelevant."""
        sizes = [len(each.quantities) for each in self.readings]
        slots = [Slot(row, Role.NUMBER, index) for row, size in enumerate(sizes) for index in range(size)]
        if not slots:
            return [[] for _ in sizes]
        chances = self.prompter.decoder.skip_chances(*self._source, self.prompter.prompts(text, self.readings, slots))
        return [each.tolist() for each in chances.clamp(1e-3, 1 - 1e-3).cpu().split(sizes)]

    def _search(
        self, text: Memory, steps: Tensor | None, required: dict[Slot, bool], beams: int
    ) -> dict[Slot, Options]:
        if not required:
            return {}
        slots, limit, device = list(required), self.config.max_explanation_tokens, self.states.device
        prompts = self.prompter.prompts(text, self.readings, slots, steps)
        must = torch.tensor(list(required.values()), device=device)
        state = PhraseSearch(self.prompter.decoder, *self._source, prompts, must, limit, self.config.block_stutter)
        found = beam_search(state, beams, limit + 1, check_every=check_interval(device))
        vocabulary = self.config.generated_token_ids()

        def phrase(reading: Reading, path: list[int]) -> str:
            ids = [vocabulary[i] if i < len(vocabulary) else reading.tokens.ids[i - len(vocabulary)] for i in path if i]
            return self.processor.phrase_text(ids)

        return {
            slot: [(score, phrase(self.readings[slot.row], path)) for score, path in paths] or [(0.0, "")]
            for slot, paths in zip(slots, found, strict=True)
        }

    def write(self, text: Memory, required: dict[Slot, bool], steps: Tensor | None = None) -> dict[Slot, str]:
        """A phrase for each slot; one that is not `required` may be empty. steps: see `Prompter.prompts`."""
        best = {
            slot: found[0] for slot, found in self._search(text, steps, required, self.config.explanation_beams).items()
        }
        units = {
            slot: unit if score > _LEAST_UNIT_LOG_PROB else ""
            for slot, (score, unit) in best.items()
            if slot.role is Role.UNIT
        }
        phrases = {slot: phrase for slot, (_, phrase) in best.items() if slot not in units}
        if self.config.distinct_explanations:
            said = Counter((slot.row, phrase) for slot, phrase in phrases.items() if phrase)
            clashes = {slot: True for slot, phrase in phrases.items() if said[slot.row, phrase] > 1}
            taken = {each for each, count in said.items() if count == 1}
            phrases |= _assign_distinct(self._search(text, steps, clashes, _BEAMS_FOR_CLASHES), taken)
        return phrases | units
