"""One batch's way through EPT-X: count the unknowns, explain, recombine, and search for programs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import torch

from ..answering.ranking import DRAFT_WEIGHTS, Ranked, contenders, rank
from ..answering.verdict import ranked_proposals
from ..layers.expression_decoder import Memory, Prepared
from ..layers.heads import AskedHead, DeclineHead, Head
from ..layers.inputs import TokenBatch
from ..layers.prompting import Prompter
from ..layers.verifier import Exhibits, Verifier
from ..layers.views import Views
from ..processing_eptx import EPTXProcessor
from ..records import Explanations, Prediction, Proposal, Reading, Role, Slot
from .naming import Naming
from .phrases import PhraseWriter
from .programs import ProgramWriter
from .verifying import Entry, exhibits, unverified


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
    verifier: Verifier | None


def _best(rankings: Sequence[Sequence[Ranked]]) -> dict[int, Proposal]:
    return {row: ranked[0].proposal for row, ranked in enumerate(rankings) if ranked and ranked[0].is_viable}


def _merged(written: Sequence[Proposal], drafts: Sequence[Proposal]) -> list[Proposal]:
    """A program that both hold keeps what is known of the draft."""
    merged = {each.steps: each for each in written}
    for draft in drafts:
        if draft.steps in merged:
            draft.log_probs |= merged[draft.steps].log_probs
        merged[draft.steps] = draft
    return list(merged.values())


def _lower(told: Explanations | None) -> list[str | None]:
    return [phrase and phrase.lower() for phrase in (*told.numbers, *told.unknowns)] if told else []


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
        self.naming = Naming(self.decoder, len(readings))

    def _count(self, counts: Sequence[int]) -> None:
        self.counts = counts
        self.text = self.parts.views.text(self.tokens, self.states, self.readings, counts)
        self.prepared_text: Prepared | None = None

    def _prepare_text(self) -> Prepared:
        if self.prepared_text is None:
            self.prepared_text = self.decoder.prepare(self.text)
        return self.prepared_text

    def search_text(self) -> list[list[Proposal]]:
        return self.parts.programs.search(self._prepare_text(), self.readings, self.counts, "text")

    def exhibits(self, proposals: Sequence[Sequence[Proposal]]) -> tuple[list[Entry], Exhibits | None]:
        entries = unverified(proposals, self.readings)
        if not entries:
            return [], None
        return entries, exhibits(self.decoder, self.text, self._prepare_text(), self.readings, entries)

    def _verify(self, proposals: Sequence[Sequence[Proposal]]) -> None:
        if not self.parts.verifier:
            return
        entries, shown = self.exhibits(proposals)
        for (_, each), logit in zip(entries, self.parts.verifier(shown).tolist() if shown else [], strict=True):
            each.hints["verifier"] = logit

    def _draft(self) -> dict[int, Proposal]:
        """Each row's best program from the text alone. It settles in one decision which numbers matter."""
        if not self.config.draft_first:
            return {}
        self.drafts, weights = self.search_text(), self.config.draft_weights or DRAFT_WEIGHTS
        self._verify(self.drafts)
        for row, skips in enumerate(self.phrases.skip_chances(self.text) if "relevance" in weights else []):
            for each in self.drafts[row]:
                uses = each.system.used_numbers()
                each.hints["relevance"] = sum(math.log(1 - p if i in uses else p) for i, p in enumerate(skips))
        return _best([rank(Prediction(*pair), weights) for pair in zip(self.readings, self.drafts, strict=True)])

    def _write_phrases(self, required: dict[Slot, bool], programs: Mapping[int, Proposal]) -> dict[Slot, str]:
        """The steps and units of `programs` are named in the same search."""
        steps = None
        if self.config.name_steps and programs:
            slots, steps = self.naming.slots(programs, self._prepare_text())
            required = required | slots
        phrases = self.phrases.write(self.text, required, steps)
        self.naming.remember(phrases)
        return phrases

    def explain(self, used: Mapping[int, set[int]], drafts: Mapping[int, Proposal]) -> list[Explanations]:
        """Phase 1. Where `used` names a row's relevant numbers, exactly those are explained."""
        required: dict[Slot, bool] = {}
        for row, reading in enumerate(self.readings):
            numbers = sorted(used.get(row, range(len(reading.quantities))))
            required |= {Slot(row, Role.NUMBER, index): row in used for index in numbers}
            required |= {Slot(row, Role.UNKNOWN, index): True for index in range(self.counts[row])}
        phrases = self._write_phrases(required, drafts)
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
                each.message = "the explanations are longer than the model reads: shorten them"
                blank = Explanations((None,) * len(each.reading.quantities), ("",) * self.counts[row])
                recombined[row] = parts.processor.recombine(each.reading, blank)
        others = [] if alone else [name for name in ("text", "explanations") if weights.get(name) and name != view]
        memories = parts.views.phase2([view, *others], self.text, self.readings, recombined)
        prepared = self._prepare(memories)
        found = [self._fitting_drafts(row, each) if "text" in others else [] for row, each in enumerate(predictions)]
        rows = self._unsettled(predictions, found, prepared[view], view)
        if rows:
            part = prepared[view]
            if len(rows) < len(predictions):
                part = part.select(torch.tensor(rows, device=self.states.device))
            readings, counts = [self.readings[row] for row in rows], [self.counts[row] for row in rows]
            for row, written in zip(rows, parts.programs.search(part, readings, counts, view), strict=True):
                found[row] = _merged(written, found[row])
        if weights:
            found = [contenders(group, each) for group, each in zip(found, self.readings, strict=True)]
        numeric = [group if count else [] for group, count in zip(found, self.counts, strict=True)]
        if not alone:
            self._verify(found)
        for name in prepared:
            parts.programs.score(prepared[name], numeric if name == "explanations" else found, name)
        asked = parts.asked_head.logits(memories[view].unknowns).tolist()
        for row, each in enumerate(predictions):
            each.proposals = [] if each.message else found[row]
            each.asked_logits = asked[row][: self.counts[row]]

    def _fitting_drafts(self, row: int, prediction: Prediction) -> list[Proposal]:
        """Copies of the drafts that fit the explanations: as many unknowns, and no number without a phrase."""
        assert prediction.explanations
        phrases = prediction.explanations.numbers
        return [
            replace(each, log_probs=dict(each.log_probs), hints=dict(each.hints))
            for each in self.drafts[row]
            if each.system.free_unknowns == self.counts[row] and all(phrases[i] for i in each.system.used_numbers())
        ]

    def _unsettled(
        self, predictions: Sequence[Prediction], drafts: Sequence[Sequence[Proposal]], prepared: Prepared, view: str
    ) -> list[int]:
        """The rows worth a search: those where phase 2 doesn't already put most of its weight on the drafts."""
        if self.config.settled_chance is None:
            return list(range(len(predictions)))
        self.parts.programs.score(prepared, drafts, view)
        return [
            row
            for row, group in enumerate(drafts)
            if predictions[row].edited
            or sum(math.exp(each.log_probs[view]) for each in group) < self.config.settled_chance
        ]

    def _name_solutions(self, predictions: Sequence[Prediction]) -> None:
        best = _best([ranked_proposals(each, self.config) for each in predictions])
        self._write_phrases({}, best)
        for row, proposal in best.items():
            proposal.system = self.naming.named(row, proposal.system)
            predictions[row].units = [self.naming.units[row][index] for index in range(self.counts[row])]

    def run(self, given: Sequence[Explanations | None], view: str | None) -> list[Prediction]:
        # A noun problem's unknowns are spans of the text, which no phrase changes.
        given = [
            replace(told, unknowns=()) if told and not count else told
            for told, count in zip(given, self.counts, strict=True)
        ]
        # An edit corrects the model's reading of the text, which then loses its vote. Only phase 1 can tell an edit.
        skips_phase1 = all(given) and (view or not (self.config.draft_first or self.config.edit_weights))
        own: Sequence[Explanations | None] = given
        if not skips_phase1:
            drafts = self._draft()
            own = self.explain({row: each.system.used_numbers() for row, each in drafts.items()}, drafts)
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
                edited=_lower(explanations[row]) != _lower(own[row]),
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
            if self.config.name_steps and not view:
                self._name_solutions(predictions)
        else:
            for each in predictions:
                each.message = "this model explains problems, and writes no equations"
        return predictions
