"""One batch's way through EPT-X: count the unknowns, explain, recombine, and search for programs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import torch

from .explanations import DECLINE_REASONS, Explanations
from .layers.expression_decoder import Prepared
from .layers.inputs import Reading, TokenBatch
from .layers.phrase_search import PhraseSearch
from .layers.search import beam_search
from .prediction import Prediction, Proposal
from .ranking import rank

if TYPE_CHECKING:
    from .modeling_eptx import EPTXModel

Slot = tuple[int, int]  # a problem, and an index among its numbers and then its unknowns
Options = list[tuple[float, str]]  # phrases with their log probabilities, best first
_BEAMS_FOR_CLASHES = 6


def _assign_distinct(options: dict[Slot, Options], taken: set[tuple[int, str]]) -> dict[Slot, str]:
    """The slot that would lose most by giving way chooses first."""

    def regret(slot: Slot) -> float:
        return options[slot][0][0] - options[slot][-1 if len(options[slot]) < 2 else 1][0]

    chosen = {}
    for slot in sorted(options, key=regret, reverse=True):
        phrases = [phrase for _, phrase in options[slot]]
        chosen[slot] = next((phrase for phrase in phrases if (slot[0], phrase) not in taken), phrases[0])
        taken.add((slot[0], chosen[slot]))
    return chosen


class Generation:
    def __init__(
        self,
        model: "EPTXModel",
        tokens: TokenBatch,
        readings: Sequence[Reading],
        given: Sequence[Explanations | None],
        counts: Sequence[int] | None = None,
    ) -> None:
        self.model, self.config, self.processor = model, model.config, model.processor
        self.tokens, self.readings = tokens, readings
        self.states = model.encode(tokens)
        self.count_log_probs = model.count_head(self.states[:, 0]).float().log_softmax(dim=-1)
        fewest = 0 if self.config.noun_operators else 1
        guesses = (self.count_log_probs[:, fewest:].argmax(dim=-1) + fewest).tolist()
        # A noun problem's unknowns are spans of the text, which no phrase changes.
        self.given = [
            replace(told, unknowns=()) if told and not guess else told
            for told, guess in zip(given, guesses, strict=True)
        ]
        self.counts = counts or [
            len(told.unknowns) if told else guess for told, guess in zip(self.given, guesses, strict=True)
        ]
        self.text = model.text_memory(tokens, self.states, readings, self.counts)

    @cached_property
    def _prepared_text(self) -> Prepared:
        return self.model.prepare(self.text)

    @cached_property
    def _drafts(self) -> list[list[Proposal]]:
        """Programs from the text alone."""
        return self.model.search_programs(self._prepared_text, self.readings, self.counts, "text")

    def _search_phrases(self, slots: Sequence[Slot], required: set[Slot], beams: int) -> dict[Slot, Options]:
        if not slots:
            return {}
        model, limit = self.model, self.config.max_explanation_tokens
        lexicon, source = model.phrase_source(self.tokens, self.states)
        prompts = model.prompts(self.text, self.readings, slots)
        must = torch.tensor([slot in required for slot in slots], device=model.device)
        state = PhraseSearch(
            model.explanation_decoder, lexicon, source, prompts, must, limit, self.config.block_stutter
        )
        found = beam_search(state, beams, limit + 1, check_every=model.check_every())
        vocabulary = model.generated_token_ids()
        choices = [vocabulary + reading.tokens.ids for reading in self.readings]
        return {
            slot: [
                (score, self.processor.phrase_text([choices[slot[0]][i] for i in path if i])) for score, path in paths
            ]
            or [(0.0, "")]
            for slot, paths in zip(slots, found, strict=True)
        }

    def explain(self, used: Sequence[set[int] | None]) -> list[Explanations]:
        """Phase 1. Where `used` names a problem's relevant numbers, exactly those are explained."""
        slots, required = [], set()
        for row, (reading, relevant) in enumerate(zip(self.readings, used, strict=True)):
            if not self.given[row]:
                size = len(reading.quantities)
                unknowns = [(row, size + index) for index in range(self.counts[row])]
                numbers = [(row, index) for index in (range(size) if relevant is None else sorted(relevant))]
                slots += numbers + unknowns
                required.update(unknowns if relevant is None else numbers + unknowns)
        found = self._search_phrases(slots, required, self.config.explanation_beams)
        phrases = {slot: options[0][1] for slot, options in found.items()}
        if self.config.distinct_explanations:
            said = [(row, phrase) for (row, _), phrase in phrases.items() if phrase]
            clashes = [slot for slot, phrase in phrases.items() if said.count((slot[0], phrase)) > 1]
            taken = {each for each in said if said.count(each) == 1}
            phrases |= _assign_distinct(self._search_phrases(clashes, set(clashes), _BEAMS_FOR_CLASHES), taken)

        def collect(row: int) -> Explanations:
            size = len(self.readings[row].quantities)
            return Explanations(
                tuple(phrases.get((row, index)) or None for index in range(size)),
                tuple(phrases[row, size + index] for index in range(self.counts[row])),
            )

        return [told or collect(row) for row, told in enumerate(self.given)]

    def _drafted_numbers(self) -> list[set[int] | None]:
        """The numbers that the best solvable draft uses: one joint decision on relevance, not one per number."""
        if not self.config.draft_first or all(self.given):
            return [None] * len(self.readings)
        ranked = [rank(Prediction(*pair), self.config) for pair in zip(self.readings, self._drafts, strict=True)]
        return [best[0].system.used_numbers() if best and best[0].solution.solved else None for best in ranked]

    def _write_programs(self, predictions: Sequence[Prediction], view: str, alone: bool) -> None:
        """Phase 2. Unless `view` is to be read `alone`, the others that the ranking weighs score its programs too."""
        model, weights = self.model, self.config.ranking_weights or {}
        recombined = [
            self.processor.recombine(each.reading, each.explanations) for each in predictions if each.explanations
        ]
        limit = getattr(self.config.encoder_config, "max_position_embeddings", 512) - 2
        for row, each in enumerate(predictions):
            shared = len(each.reading.tokens.ids) * (self.config.fusion == "joint")
            if len(recombined[row].ids) + shared > limit:
                each.message = f"the explanations are longer than the {limit - shared} tokens that the model reads"
                blank = Explanations((None,) * len(each.reading.quantities), ("",) * self.counts[row])
                recombined[row] = self.processor.recombine(each.reading, blank)
        others = [] if alone else [name for name in ("text", "explanations") if weights.get(name) and name != view]
        memories = model.views([view, *others], self.text, self.readings, recombined)
        prepared = {
            name: self._prepared_text if memory is self.text else model.prepare(memory)
            for name, memory in memories.items()
        }
        found = model.search_programs(prepared[view], self.readings, self.counts, view)
        if self.config.draft_first and "text" in others:
            for proposals, drafts, each in zip(found, self._drafts, predictions, strict=True):
                self._merge(proposals, drafts, each.explanations)
        numeric = [group if count else [] for group, count in zip(found, self.counts, strict=True)]
        for name in prepared:
            model.score_programs(prepared[name], numeric if name == "explanations" else found, name)
        asked = model.asked_head(memories[view].unknowns)[..., 0].float().sigmoid().tolist()
        for row, each in enumerate(predictions):
            each.proposals = [] if each.message else found[row]
            each.asked = asked[row][: self.counts[row]]

    @staticmethod
    def _merge(proposals: list[Proposal], drafts: Sequence[Proposal], explanations: Explanations | None) -> None:
        """Adds the drafts that use only explained numbers."""
        assert explanations
        known = {each.steps: each for each in proposals}
        for draft in drafts:
            if draft.steps in known:
                known[draft.steps].log_probs |= draft.log_probs
            elif all(explanations.numbers[index] for index in draft.system.used_numbers()):
                proposals.append(draft)

    def run(self, view: str | None) -> list[Prediction]:
        explanations = self.explain(self._drafted_numbers())
        predictions = [Prediction(reading, [], told) for reading, told in zip(self.readings, explanations, strict=True)]
        for each, count, log_probs in zip(predictions, self.counts, self.count_log_probs.tolist(), strict=True):
            each.count_log_prob = log_probs[count]
        if self.model.decline_head:
            chances = self.model.decline_logits(self.tokens, self.states).softmax(dim=-1)[:, 1:].tolist()
            for each, row in zip(predictions, chances, strict=True):
                each.decline = dict(zip(DECLINE_REASONS, row, strict=True))
        if self.model.main_view:
            self._write_programs(predictions, view or self.model.main_view, alone=view is not None)
        else:
            for each in predictions:
                each.message = "this model explains problems, and writes no equations"
        return predictions
