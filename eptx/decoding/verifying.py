"""Lays solved programs before the verifier."""

from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from ..answering.ranking import solution_of
from ..answering.step_values import FEATURE_COUNT, describe
from ..layers.expression_decoder import IGNORE, ExpressionDecoder, Memory, Prepared
from ..layers.inputs import pad
from ..layers.verifier import Exhibits
from ..records import Proposal, Reading

Entry = tuple[int, Proposal]  # a problem's row, and a program for it


def unverified(proposals: Sequence[Sequence[Proposal]], readings: Sequence[Reading]) -> list[Entry]:
    """Only a program with roots has values to judge."""
    return [
        (row, each)
        for row, group in enumerate(proposals)
        for each in group
        if "verifier" not in each.hints and solution_of(each, readings[row]).roots
    ]


def exhibits(
    decoder: ExpressionDecoder, text: Memory, prepared: Prepared, readings: Sequence[Reading], entries: Sequence[Entry]
) -> Exhibits:
    """`prepared` is `text`, for `decoder`. Each proposal also gets its log probability under that view."""
    device = text.mask.device
    owners = torch.tensor([row for row, _ in entries], device=device)
    programs = pad([each.steps for _, each in entries], (IGNORE,) * 3, device)
    log_probs, steps = decoder(prepared.read_by(owners), programs)
    blank, rows = [0.0] * FEATURE_COUNT, []
    for (row, each), log_prob in zip(entries, log_probs.tolist(), strict=True):
        each.log_probs.setdefault("text", log_prob)
        reading = readings[row]
        values = [quantity.value for quantity in reading.quantities]
        numbers, results = describe(each.program, values, solution_of(each, reading).roots[-1])
        rows.append(torch.tensor(numbers + [blank] * (text.numbers.shape[1] - len(numbers)) + results))
    return Exhibits(
        text.states,
        text.mask,
        owners,
        torch.cat([text.numbers[owners], steps], dim=1),
        pad_sequence(rows, batch_first=True).to(steps),
        torch.cat([text.number_mask[owners], programs[:, 1:, 0] != IGNORE], dim=1),
        log_probs,
    )
