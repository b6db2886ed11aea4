"""One batch's way through EPT-X: count the unknowns, explain, recombine, and search for programs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..answering.ranking import DRAFT_WEIGHTS, contenders, rank
from ..layers.expression_decoder import Memory, Prepared
from ..layers.heads import AskedHead, DeclineHead, Head
from ..layers.inputs import TokenBatch
from ..layers.prompting import Prompter
from ..layers.views import Views
from ..processing_eptx import EPTXProcessor
from ..records import Explanations, Prediction, Proposal, Reading, Role, Slot
from .phrases import PhraseWriter
from .programs import ProgramWriter


@dataclass
class TwoPhases:
    """The pieces of a model that generation uses."""

    processor: EPTXProcessor
    views: Views
    prompter: Prompter
    programs: ProgramWriter
    count_head: Head
    asked_head: AskedHead
    decline_head: DeclineHead | None


class Generation:
    def __init__(
        self, parts: TwoPhases, tokens: TokenBatch, readings: Sequence[Reading], counts: Sequence[int] | None = None
    ) -> None:
        self.parts, self.config, self.decoder = parts, parts.views.config, parts.programs.decoder
        self.tokens, self.readings = tokens, readings
        self.states = parts.views.encode(tokens)
        self.phrases = PhraseWriter(parts.prompter, parts.processor, tokens, self.states, readings)
        self.count_log_probs: list[list[float]] = parts.count_head(self.states[:, 0]).float().log_softmax(-1).tolist()
        fewest = 0 if self.config.noun_operators else 1
        self._count(counts or [max(range(fewest, len(row)), key=row.__getitem__) for row in self.count_log_probs])
        self.drafts: list[list[Proposal]] = [[] for _ in readings]

    def _count(self, counts: Sequence[int]) -> None:
        self.counts = counts
        self.text = self.parts.views.text(self.tokens, self.states, self.readings, counts)
        self.prepared_text: Prepared | None = None

    def _prepare_text(self) -> Prepared:
        if self.prepared_text is None:
            self.prepared_text = self.decoder.prepare(self.text)
        return self.prepared_text

    def _draft(self) -> list[set[int] | None]:
        """The numbers that the best program from the text alone uses: one decision, in place of one a number."""
        used: list[set[int] | None] = [None] * len(self.readings)
        if not self.config.draft_first:
            return used
        self.drafts = self.parts.programs.search(self._prepare_text(), self.readings, self.counts, "text")
        for row, skips in enumerate(self.phrases.skip_chances(self.text)):
            for each in self.drafts[row]:
                uses = each.system.used_numbers()
                each.hints["relevance"] = sum(math.log(1 - p if i in uses else p) for i, p in enumerate(skips))
            weights = self.config.draft_weights or DRAFT_WEIGHTS
            best = rank(Prediction(self.readings[row], self.drafts[row]), weights)[:1]
            if best and best[0].is_viable:
                used[row] = best[0].system.used_numbers()
        return used

    def explain(self, used: Sequence[set[int] | None]) -> list[Explanations]:
        """Phase 1. Where `used` names a problem's relevant numbers, exactly those are explained."""
        required: dict[Slot, bool] = {}
        for row, (reading, relevant) in enumerate(zip(self.readings, used, strict=True)):
            numbers = range(len(reading.quantities)) if relevant is None else sorted(relevant)
            required |= {Slot(row, Role.NUMBER, index): relevant is not None for index in numbers}
            required |= {Slot(row, Role.UNKNOWN, index): True for index in range(self.counts[row])}
        phrases = self.phrases.write(self.text, required)
        return [
            Explanations(
                tuple(phrases.get(Slot(row, Role.NUMBER, index)) or None for index in range(len(reading.quantities))),
                tuple(phrases[Slot(row, Role.UNKNOWN, index)] for index in range(self.counts[row])),
            )
            for row, reading in enumerate(self.readings)
        ]

    def _prepare(self, memories: dict[str, Memory]) -> dict[str, Prepared]:
        """With late fusion "both" is the other two views end to end, so their keys serve it."""
        is_shared = self.config.fusion == "late" and {"both", "explanations"} <= memories.keys()
        prepared = {
            name: self._prepare_text() if memory is self.text else self.decoder.prepare(memory)
            for name, memory in memories.items()
            if not (is_shared and name == "both")
        }
        if is_shared:
            context = self._prepare_text().context.followed_by(prepared["explanations"].context)
            prepared = {"both": self.decoder.prepare(memories["both"], context=context), **prepared}
        return prepared

    def _write_programs(self, predictions: Sequence[Prediction], view: str, alone: bool) -> None:
        """Phase 2. Unless `view` is to be read `alone`, the others that the ranking weighs score its programs too."""
        parts, weights = self.parts, self.config.ranking_weights or {}
        recombined = [
            parts.processor.recombine(each.reading, each.explanations) for each in predictions if each.explanations
        ]
        limit = getattr(self.config.encoder_config, "max_position_embeddings", 512) - 2
        for row, each in enumerate(predictions):
            shared = len(each.reading.tokens.ids) if self.config.fusion == "joint" else 0
            if len(recombined[row].ids) + shared > limit:
                each.message = f"the explanations are longer than the {limit - shared} tokens that the model reads"
                blank = Explanations((None,) * len(each.reading.quantities), ("",) * self.counts[row])
                recombined[row] = parts.processor.recombine(each.reading, blank)
        others = [] if alone else [name for name in ("text", "explanations") if weights.get(name) and name != view]
        memories = parts.views.phase2([view, *others], self.text, self.readings, recombined)
        prepared = self._prepare(memories)
        found = parts.programs.search(prepared[view], self.readings, self.counts, view)
        if "text" in others:
            for row, each in enumerate(predictions):
                self._merge_drafts(row, found[row], each.explanations)
        if weights:
            found = [contenders(group, each) for group, each in zip(found, self.readings, strict=True)]
        numeric = [group if count else [] for group, count in zip(found, self.counts, strict=True)]
        for name in prepared:
            parts.programs.score(prepared[name], numeric if name == "explanations" else found, name)
        asked = parts.asked_head.logits(memories[view].unknowns).tolist()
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
        counts = [len(each.unknowns) for each in explanations if each]
        if counts != self.counts:
            self._count(counts)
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
        if self.parts.decline_head:
            for each, chances in zip(
                predictions, self.parts.decline_head.chances(self.states, self.tokens.mask), strict=True
            ):
                each.decline = chances
        if self.config.main_view:
            self._write_programs(predictions, view or self.config.main_view, alone=view is not None)
        else:
            for each in predictions:
                each.message = "this model explains problems, and writes no equations"
        return predictions
