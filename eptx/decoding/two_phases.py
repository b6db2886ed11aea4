"""One batch's way through EPT-X: count the unknowns, explain, recombine, and search for programs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import torch

from ..answering.ranking import DRAFT_WEIGHTS, contenders, rank
from ..layers.explanation_decoder import Lexicon, Source
from ..layers.expression_decoder import Memory, Prepared
from ..layers.inputs import TokenBatch
from ..records import DECLINE_REASONS, Explanations, Prediction, Proposal, Reading
from .phrase_search import PhraseSearch
from .search import beam_search

if TYPE_CHECKING:
    from ..modeling_eptx import EPTXModel

Slot = tuple[int, int]  # a problem, and an index among its numbers and then its unknowns
Options = list[tuple[float, str]]  # phrases with their log probabilities, best first
_BEAMS_FOR_CLASHES = 6
_RIVAL_COUNT = math.log(0.02)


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
        self, model: "EPTXModel", tokens: TokenBatch, readings: Sequence[Reading], counts: Sequence[int] | None = None
    ) -> None:
        self.model, self.config, self.processor = model, model.config, model.processor
        self.tokens, self.readings = tokens, readings
        self.states = model.encode(tokens)
        self.count_log_probs: list[list[float]] = model.count_head(self.states[:, 0]).float().log_softmax(-1).tolist()
        fewest = 0 if self.config.noun_operators else 1
        self.counts = counts or [max(range(fewest, len(row)), key=row.__getitem__) for row in self.count_log_probs]
        self.text = model.text_memory(tokens, self.states, readings, self.counts)
        self.drafts: list[list[Proposal]] = [[] for _ in readings]

    def _recount(self, counts: Sequence[int]) -> None:
        if counts != self.counts:
            self.counts, self.text = counts, self.model.text_memory(self.tokens, self.states, self.readings, counts)
            vars(self).pop("_prepared_text", None)

    @cached_property
    def _prepared_text(self) -> Prepared:
        return self.model.prepare(self.text)

    @cached_property
    def _phrase_source(self) -> tuple[Lexicon, Source]:
        return self.model.phrase_source(self.tokens, self.states)

    def _drafts_with_other_counts(self) -> dict[int, list[Proposal]]:
        """For the numeric problems whose second likeliest count of unknowns has a real chance."""
        others = {}
        for row, log_probs in enumerate(self.count_log_probs):
            rivals = [count for count in range(1, len(log_probs)) if count != self.counts[row]]
            rival = max(rivals, key=log_probs.__getitem__, default=0)
            if rival and self.counts[row] and log_probs[rival] > _RIVAL_COUNT:
                others[row] = rival
        if not others:
            return {}
        model, readings, counts = self.model, [self.readings[row] for row in others], list(others.values())
        tokens = self.processor(readings)["tokens"].to(model.device)
        memory = model.text_memory(tokens, self.states[list(others), : tokens.mask.shape[1]], readings, counts)
        return dict(zip(others, model.search_programs(model.prepare(memory), readings, counts, "text"), strict=True))

    def _skip_chances(self) -> list[list[float]]:
        slots = [(row, index) for row, each in enumerate(self.readings) for index in range(len(each.quantities))]
        chances: list[float] = []
        if slots:
            prompts = self.model.prompts(self.text, self.readings, slots)
            found = self.model.explanation_decoder.skip_chances(*self._phrase_source, prompts)
            chances = found.clamp(1e-3, 1 - 1e-3).tolist()
        stream = iter(chances)
        return [list(islice(stream, len(each.quantities))) for each in self.readings]

    def _draft(self) -> list[set[int] | None]:
        """Lets the best program from the text alone settle the count of unknowns, and returns the numbers it uses.

        That is one joint decision, where the heads would make one for the count and one for each number.
        """
        used: list[set[int] | None] = [None] * len(self.readings)
        if not self.config.draft_first:
            return used
        self.drafts = self.model.search_programs(self._prepared_text, self.readings, self.counts, "text")
        rivals, counts = self._drafts_with_other_counts(), list(self.counts)
        for row, skips in enumerate(self._skip_chances()):
            self.drafts[row] += rivals.get(row, [])
            for each in self.drafts[row]:
                uses = each.system.used_numbers()
                each.hints["count"] = self.count_log_probs[row][each.system.free_unknowns]
                each.hints["relevance"] = sum(math.log(1 - p if i in uses else p) for i, p in enumerate(skips))
            weights = self.config.draft_weights or DRAFT_WEIGHTS
            best = rank(Prediction(self.readings[row], self.drafts[row]), weights)[:1]
            if best and best[0].is_viable:
                used[row], counts[row] = best[0].system.used_numbers(), best[0].system.free_unknowns
        self._recount(counts)
        return used

    def _search_phrases(self, slots: Sequence[Slot], required: set[Slot], beams: int) -> dict[Slot, Options]:
        if not slots:
            return {}
        model, limit = self.model, self.config.max_explanation_tokens
        lexicon, source = self._phrase_source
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

        return list(map(collect, range(len(self.readings))))

    def _prepare(self, memories: dict[str, Memory]) -> dict[str, Prepared]:
        """With late fusion "both" is the other two views end to end, so their keys serve it."""
        is_shared = self.config.fusion == "late" and {"both", "explanations"} <= memories.keys()
        prepared = {
            name: self._prepared_text if memory is self.text else self.model.prepare(memory)
            for name, memory in memories.items()
            if not (is_shared and name == "both")
        }
        if is_shared:
            context = self._prepared_text.context.followed_by(prepared["explanations"].context)
            prepared = {"both": self.model.expression_decoder.prepare(memories["both"], context=context), **prepared}
        return prepared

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
        prepared = self._prepare(memories)
        found = model.search_programs(prepared[view], self.readings, self.counts, view)
        if "text" in others:
            for row, each in enumerate(predictions):
                self._merge_drafts(row, found[row], each.explanations)
        if weights:
            found = [contenders(group, each) for group, each in zip(found, self.readings, strict=True)]
        numeric = [group if count else [] for group, count in zip(found, self.counts, strict=True)]
        for name in prepared:
            model.score_programs(prepared[name], numeric if name == "explanations" else found, name)
        asked = model.asked_head(memories[view].unknowns)[..., 0].tolist()
        for row, each in enumerate(predictions):
            each.proposals = [] if each.message else found[row]
            each.asked_logits = asked[row][: self.counts[row]]

    def _merge_drafts(self, row: int, proposals: list[Proposal], explanations: Explanations | None) -> None:
        """Adds the drafts that fit the explanations: as many unknowns, and no number without a phrase."""
        assert explanations
        known = {each.steps: each for each in proposals}
        for draft in self.drafts[row]:
            if draft.system.free_unknowns != self.counts[row]:
                continue
            if draft.steps in known:
                known[draft.steps].log_probs |= draft.log_probs
                known[draft.steps].solution = draft.solution
            elif all(explanations.numbers[index] for index in draft.system.used_numbers()):
                proposals.append(replace(draft, log_probs=dict(draft.log_probs), hints={}))

    def run(self, given: Sequence[Explanations | None], view: str | None) -> list[Prediction]:
        # A noun problem's unknowns are spans of the text, which no phrase changes.
        given = [
            replace(told, unknowns=()) if told and not count else told
            for told, count in zip(given, self.counts, strict=True)
        ]
        # An edit corrects the model's reading of the text, which then loses its vote. Only phase 1 can tell an edit.
        skips_phase1 = all(given) and (view or not (self.config.draft_first or self.config.edit_weights))
        own = given if skips_phase1 else self.explain(self._draft())
        explanations = [told or ours for told, ours in zip(given, own, strict=True)]
        self._recount([len(each.unknowns) for each in explanations if each])
        predictions = [
            Prediction(
                reading,
                [],
                explanations[row],
                drafts=self.drafts[row],
                edited=explanations[row] != own[row],
                count_log_prob=self.count_log_probs[row][self.counts[row]],
            )
            for row, reading in enumerate(self.readings)
        ]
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
