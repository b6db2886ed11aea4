"""EPT-X's losses, each summed over a batch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from torch.nn import functional as F

from ..records import DECLINE_REASONS, Label, Reading
from .expression_decoder import IGNORE, Memory
from .inputs import TokenBatch, pad

if TYPE_CHECKING:
    from ..modeling_eptx import EPTXModel


def _rows(model: "EPTXModel", rows: Sequence[int]) -> Tensor:
    return torch.tensor(rows, dtype=torch.long, device=model.device)


def _phrase_loss(
    model: "EPTXModel", tokens: TokenBatch, text: Memory, readings: Sequence[Reading], labels: Sequence[Label]
) -> Tensor:
    targets = {
        (row, index): ids[: model.config.max_explanation_tokens] + model.token_ids("end")
        for row, label in enumerate(labels)
        for index, ids in enumerate(label.phrases)
        if ids is not None
    }
    lexicon, source = model.phrase_source(tokens, text.states)
    slots = sorted(targets, key=lambda slot: len(targets[slot]))
    lengths = [len(targets[slot]) for slot in slots]
    # Two groups, cut where that saves most: the few long phrases would otherwise pad all the others.
    cut = max(range(1, len(slots)), key=lambda short: short * (lengths[-1] - lengths[short - 1]), default=0)
    loss = text.states.new_zeros((), dtype=torch.float)
    for group in filter(None, (slots[:cut], slots[cut:])):
        padded = pad([targets[slot] for slot in group], IGNORE, model.device)
        prompts = model.prompts(text, readings, group)
        loss = loss + model.explanation_decoder(lexicon, source, prompts, padded, model.config.label_smoothing)
    return loss


def _asked_loss(model: "EPTXModel", memory: Memory, labels: Sequence[Label]) -> Tensor:
    order = range(memory.unknowns.shape[1])
    targets = torch.tensor([[index in each.asked for index in order] for each in labels], device=model.device)
    counts = memory.unknown_mask & targets.any(dim=1, keepdim=True)
    logits = model.asked_head(memory.unknowns)[..., 0].float()
    losses = F.binary_cross_entropy_with_logits(logits, targets.float(), reduction="none")
    return model.config.asked_loss_weight * (losses * counts).sum()


def _phase2_losses(
    model: "EPTXModel", text: Memory, readings: Sequence[Reading], labels: Sequence[Label]
) -> dict[str, Tensor]:
    config, losses = model.config, {}
    solved = [row for row, label in enumerate(labels) if label.system]
    if config.text_loss_weight and solved:
        memory, part = text.select(_rows(model, solved)), [labels[row] for row in solved]
        systems = [label.system for label in part if label.system]
        loss = model.program_loss(memory, systems, [readings[row] for row in solved])
        losses["text"] = config.text_loss_weight * (loss + _asked_loss(model, memory, part))
    told = [row for row, label in enumerate(labels) if label.recombined]
    if not (told and model.main_view):
        return losses
    readings, labels = [readings[row] for row in told], [labels[row] for row in told]
    systems = [label.recombined_system for label in labels if label.recombined_system]
    numeric = [row for row, system in enumerate(systems) if not system.candidates]
    names = [model.main_view, *["explanations"] * bool(config.explanations_loss_weight and numeric)]
    views = model.views(
        names, text.select(_rows(model, told)), readings, [each.recombined for each in labels if each.recombined]
    )
    main = views[model.main_view]
    losses["equations"] = model.program_loss(main, systems, readings) + _asked_loss(model, main, labels)
    if len(names) > 1:
        losses["from_explanations"] = config.explanations_loss_weight * model.program_loss(
            views["explanations"].select(_rows(model, numeric)),
            [systems[row] for row in numeric],
            [readings[row] for row in numeric],
        )
    return losses


def summed_losses(
    model: "EPTXModel", tokens: TokenBatch, readings: Sequence[Reading], labels: Sequence[Label]
) -> dict[str, Tensor]:
    states = model.encode(tokens)
    counts = [each.system.free_unknowns if each.system else IGNORE for each in labels]
    text = model.text_memory(tokens, states, readings, [1 if count == IGNORE else count for count in counts])
    smoothed: dict[str, Any] = {"reduction": "sum", "label_smoothing": model.config.label_smoothing}
    losses = {
        "count": F.cross_entropy(model.count_head(states[:, 0]).float(), _rows(model, counts), **smoothed),
        "phrases": model.config.phrase_loss_weight * _phrase_loss(model, tokens, text, readings, labels),
        **_phase2_losses(model, text, readings, labels),
    }
    if model.decline_head:
        reasons = _rows(model, [[None, *DECLINE_REASONS].index(each.decline) for each in labels])
        losses["decline"] = F.cross_entropy(model.decline_logits(tokens, states), reasons, reduction="sum")
    return losses
