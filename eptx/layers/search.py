"""Batched beam search over any decoder. Rows leave the batch as they finish, and never affect each other."""

from typing import Protocol

import torch
from torch import Tensor

NEVER = float("-inf")


class SearchState(Protocol):
    def log_probs(self) -> Tensor:
        """(rows, beams, choices), with `NEVER` for what is not allowed."""

    def advance(self, parents: Tensor, choices: Tensor) -> Tensor:
        """Continues beam `parents[r, k]` by `choices[r, k]`, and says which beams have ended. All (rows, beams)."""

    def keep(self, rows: Tensor) -> None:
        """Drops all other rows."""


def beam_search(
    state: SearchState, beams: int, max_length: int, margin: float = float("inf"), check_every: int = 1
) -> list[list[tuple[float, list[int]]]]:
    """For each row its ended hypotheses, best first, as (log probability, choices padded with 0).

    The state starts with one beam a row. A beam more than `margin` below its row's best is dropped.
    Asking which rows are done waits for the device, so it happens only every `check_every` choices.
    """
    log_probs = state.log_probs()
    count = len(log_probs)
    rows = torch.arange(count, device=log_probs.device)
    scores = log_probs.new_zeros(count, 1)
    ended = torch.zeros_like(scores, dtype=torch.bool)
    history = rows.new_zeros(count, 1, 0)  # (rows, beams, length)
    results: list[list[tuple[float, list[int]]]] = [[] for _ in range(count)]

    for length in range(1, max_length + 1):
        width = log_probs.shape[-1]
        stay = log_probs.new_full((width,), NEVER)
        stay[:1] = 0.0
        totals = (scores[..., None] + torch.where(ended[..., None], stay, log_probs)).flatten(1)
        scores, best = totals.topk(min(beams, totals.shape[1]))
        scores = scores.masked_fill(scores < scores[:, :1] - margin, NEVER)
        parents, choices = best // width, best % width
        history = torch.cat([history.gather(1, parents[..., None].expand(-1, -1, length - 1)), choices[..., None]], 2)
        ended = ended.gather(1, parents) | state.advance(parents, choices) | (scores == NEVER)

        if length % check_every == 0 or length == max_length:
            done = ended.all(dim=1) | (length == max_length)
            if done.any():
                final = scores.masked_fill(~ended, NEVER)[done].tolist()
                for row, row_scores, paths in zip(rows[done].tolist(), final, history[done].tolist(), strict=True):
                    results[row] = [each for each in zip(row_scores, paths, strict=True) if each[0] > NEVER]
                going = (~done).nonzero()[:, 0]
                if not len(going):
                    break
                rows, scores, ended, history = rows[going], scores[going], ended[going], history[going]
                state.keep(going)
        log_probs = state.log_probs()
    return results


def flat_rows(rows: Tensor, beams_of_rows: Tensor, beams: int) -> Tensor:
    """Indices into tensors whose first axis is rows * beams. rows: (n,); beams_of_rows: (n, k) or (k,)."""
    return (rows[:, None] * beams + beams_of_rows).flatten()
