"""Batched beam search over any decoder. Only unfinished beams are computed, and rows never affect each other."""

from typing import Protocol

import torch
from torch import Tensor

NEVER = float("-inf")


class SearchState(Protocol):
    """A flat list of n hypotheses, at first one for each row."""

    def log_probs(self) -> Tensor:
        """(n, choices), with `NEVER` for what is not allowed."""

    def ends(self, choices: Tensor) -> Tensor:
        """Which of these next choices would end a hypothesis."""

    def advance(self, parents: Tensor, choices: Tensor, same_rows: bool) -> None:
        """The new list continues each of `parents` by its choice. With `same_rows`, no entry changes its row."""


def check_interval(device: torch.device) -> int:
    """How many tokens a search goes between looks at what has finished, each of which stalls an accelerator."""
    return 1 if device.type == "cpu" else 8


def beam_search(
    state: SearchState, beams: int, max_length: int, margin: float = float("inf"), check_every: int = 1
) -> list[list[tuple[float, list[int]]]]:
    """For each row its ended hypotheses, best first, as (log probability, choices padded with 0).

    A beam more than `margin` below its row's best is dropped. Asking what has ended waits for the device, so it
    happens only every `check_every` choices; above 1, a row keeps all its beams until the last has ended.
    """
    log_probs = state.log_probs()
    live = rows = torch.arange(len(log_probs), device=log_probs.device)  # `live` indexes the flattened `scores`
    scores = log_probs.new_zeros(len(rows), 1)
    ended = torch.zeros_like(scores, dtype=torch.bool)
    history = rows.new_zeros(len(rows), 1, 0)  # (rows, beams, length)
    results: list[list[tuple[float, list[int]]]] = [[] for _ in range(len(rows))]

    for length in range(1, max_length + 1):
        before = scores.shape[1]
        log_probs, options = log_probs.topk(min(beams, log_probs.shape[-1]))  # (n, width)
        width = options.shape[-1]
        stay = log_probs.new_full((width,), NEVER)
        stay[:1] = 0.0
        grid = log_probs.new_zeros(scores.numel(), width).index_copy_(0, live, log_probs).view(-1, before, width)
        totals = (scores[..., None] + torch.where(ended[..., None], stay, grid)).flatten(1)
        scores, best = totals.topk(min(beams, totals.shape[1]))
        scores = scores.masked_fill(scores < scores[:, :1] - margin, NEVER)

        entries = live.new_zeros(ended.numel()).index_copy_(0, live, torch.arange(len(live), device=live.device))
        beam = best // width
        parents, had_ended = entries.view(-1, before).gather(1, beam), ended.gather(1, beam)
        choices = options[parents, best % width].masked_fill(had_ended, 0)
        history = torch.cat([history.gather(1, beam[..., None].expand(-1, -1, length - 1)), choices[..., None]], 2)
        ended = had_ended | state.ends(choices) | (scores == NEVER)

        looks = length % check_every == 0 or length == max_length
        if looks and (done := ended.all(dim=1) | (length == max_length)).any():
            final = scores.masked_fill(~ended, NEVER)[done].tolist()
            for row, row_scores, paths in zip(rows[done].tolist(), final, history[done].tolist(), strict=True):
                results[row] = [each for each in zip(row_scores, paths, strict=True) if each[0] > NEVER]
            if done.all():
                break
            rows, scores, ended, history, parents, choices = (
                each[~done] for each in (rows, scores, ended, history, parents, choices)
            )
        if check_every == 1:
            live = (~ended).flatten().nonzero()[:, 0]
        else:
            live = torch.arange(scores.numel(), device=live.device)
        state.advance(parents.flatten()[live], choices.flatten()[live], not looks and scores.shape[1] == before)
        log_probs = state.log_probs()
    return results
