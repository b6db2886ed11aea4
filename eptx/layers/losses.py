"""EPT-X's losses, each summed over a batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from ..configuration_eptx import EPTXConfig
from ..records import Label, Reading, Role, Slot
from .expression_decoder import IGNORE, ExpressionDecoder, Memory
from .heads import AskedHead, DeclineHead, Head
from .inputs import TokenBatch, pad
from .prompting import Prompter
from .views import Views


def _rows(rows: Sequence[int], like: Tensor) -> Tensor:
    return torch.tensor(rows, dtype=torch.long, device=like.device)


@dataclass
class Losses:
    config: EPTXConfig
    views: Views
    prompter: Prompter
    decoder: ExpressionDecoder
    count_head: Head
    asked_head: AskedHead
    decline_head: DeclineHead | None

    def _phrase_targets(self, labels: Sequence[Label], readings: Sequence[Reading]) -> dict[Slot, list[int]]:
        targets = {}
        for row, label in enumerate(labels):
            size = len(readings[row].quantities)
            for index, ids in enumerate(label.phrases):
                targets[Slot(row, Role.NUMBER, index) if index < size else Slot(row, Role.UNKNOWN, index - size)] = ids
            if self.config.name_steps and label.system:
                targets |= {Slot(row, Role.UNIT, index): ids for index, ids in enumerate(label.units)}
            if self.config.name_steps and label.system and label.step_names:
                program = enumerate(self.decoder.table.program(label.system))
                targets |= {Slot(row, Role.STEP, index): label.step_names.get(step.name) for index, step in program}
        limit, end = self.config.max_explanation_tokens, self.config.token_ids("end")
        return {slot: ids[:limit] + end for slot, ids in targets.items() if ids is not None}

    def _phrase_loss(
        self,
        tokens: TokenBatch,
        text: Memory,
        steps: Tensor | None,
        readings: Sequence[Reading],
        labels: Sequence[Label],
    ) -> Tensor:
        targets = self._phrase_targets(labels, readings)
        loss = text.states.new_zeros((), dtype=torch.float)
        if not targets:
            return loss
        lexicon, source = self.prompter.source(tokens, text.states)
        slots = sorted(targets, key=lambda slot: len(targets[slot]))
        lengths = [len(targets[slot]) for slot in slots]
        # Two groups, cut where that saves most: the few long phrases would otherwise pad all the others.
        cut = max(range(1, len(slots)), key=lambda short: short * (lengths[-1] - lengths[short - 1]), default=0)
        for group in filter(None, (slots[:cut], slots[cut:])):
            padded = pad([targets[slot] for slot in group], IGNORE, loss.device)
            prompts = self.prompter.prompts(text, readings, group, steps)
            loss = loss + self.prompter.decoder(lexicon, source, prompts, padded, self.config.label_smoothing)
        if self.config.as_published:  # with the equations' 3 and the count's 1, the authors' weights of token means
            loss = loss * 2 * len(labels) / sum(lengths)
        return loss

    def _asked_loss(self, memory: Memory, labels: Sequence[Label]) -> Tensor:
        loss = self.asked_head.loss(memory.unknowns, memory.unknown_mask, [each.asked for each in labels])
        return self.config.asked_loss_weight * loss

    def _text_loss(self, text: Memory, readings: Sequence[Reading], labels: Sequence[Label]) -> tuple[Tensor, Tensor]:
        """Also the decoder's state after each step, (batch, steps, hidden), with zeros for a text to decline."""
        solved = {row: label.system for row, label in enumerate(labels) if label.system}
        rows = _rows(list(solved), text.mask)
        memory = text.select(rows)
        prepared = self.decoder.prepare(memory)
        loss, steps = self.decoder.loss(prepared, list(solved.values()), [readings[row] for row in solved])
        loss = loss + self._asked_loss(memory, [labels[row] for row in solved])
        return loss, steps.new_zeros(len(labels), *steps.shape[1:]).index_copy(0, rows, steps)

    def _phase2_losses(self, text: Memory, readings: Sequence[Reading], labels: Sequence[Label]) -> dict[str, Tensor]:
        told = {row: label.recombined for row, label in enumerate(labels) if label.recombined}
        main_view = self.config.main_view
        if not (told and main_view):
            return {}
        readings, labels = [readings[row] for row in told], [labels[row] for row in told]
        systems = [label.recombined_system for label in labels if label.recombined_system]
        numeric = [row for row, system in enumerate(systems) if not system.candidates]
        names = [main_view]
        if self.config.explanations_loss_weight and numeric:
            names.append("explanations")
        views = self.views.phase2(names, text.select(_rows(list(told), text.mask)), readings, list(told.values()))
        loss, _ = self.decoder.loss(self.decoder.prepare(views[main_view]), systems, readings)
        losses = {"equations": loss + self._asked_loss(views[main_view], labels)}
        if len(names) > 1:
            prepared = self.decoder.prepare(views["explanations"].select(_rows(numeric, text.mask)))
            loss, _ = self.decoder.loss(prepared, [systems[row] for row in numeric], [readings[row] for row in numeric])
            losses["from_explanations"] = self.config.explanations_loss_weight * loss
        return losses

    def summed(self, tokens: TokenBatch, readings: Sequence[Reading], labels: Sequence[Label]) -> dict[str, Tensor]:
        config, states = self.config, self.views.encode(tokens)
        counts = [each.system.free_unknowns if each.system else IGNORE for each in labels]
        text = self.views.text(tokens, states, readings, [1 if count == IGNORE else count for count in counts])
        count_logits = self.count_head(states[:, 0]).float()
        count_loss = F.cross_entropy(
            count_logits, _rows(counts, states), reduction="sum", label_smoothing=config.label_smoothing
        )
        losses, steps = {"count": count_loss}, None
        if config.text_loss_weight and any(each.system for each in labels):
            loss, steps = self._text_loss(text, readings, labels)
            losses["text"] = config.text_loss_weight * loss
        losses["phrases"] = config.phrase_loss_weight * self._phrase_loss(tokens, text, steps, readings, labels)
        if self.decline_head:
            losses["decline"] = self.decline_head.loss(states, tokens.mask, [each.decline for each in labels])
        return losses | self._phase2_losses(text, readings, labels)
