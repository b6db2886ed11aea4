"""Trains the verifier on the model's own right and wrong programs, for problems that the model never trained on."""

import random
from collections.abc import Iterator, Sequence
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import get_linear_schedule_with_warmup

from ..answering.ranking import rank
from ..datasets_scripts import Problem
from ..engine.backends import on_backend
from ..engine.limits import refusal
from ..evaluation.scoring import program_is_right
from ..layers.verifier import Exhibits, Verifier
from ..modeling_eptx import EPTXModel
from ..records import Prediction

_BATCH_SIZE = 16
_EPOCHS = 2
_LEARNING_RATE = 3e-4
Lesson = tuple[Exhibits, Tensor]  # programs, and which of them are right (n,)


def lessons(model: EPTXModel, problems: Sequence[Problem]) -> Iterator[Lesson]:
    """The rest of the model is fixed, so its part of the work is done once."""
    pairs = [(each, model.processor.read(each.text)) for each in problems if not each.decline]
    pairs = sorted((pair for pair in pairs if not refusal(pair[1], model.config)), key=lambda pair: len(pair[0].text))
    model = cast(EPTXModel, on_backend(model))
    for start in range(0, len(pairs), _BATCH_SIZE):
        batch, readings = zip(*pairs[start : start + _BATCH_SIZE], strict=True)
        entries, exhibits = model.draft_exhibits(**model.processor(readings))
        if exhibits:
            marks = [
                program_is_right(batch[row], rank(Prediction(readings[row], [each]), None)[0]) for row, each in entries
            ]
            yield exhibits, torch.tensor(marks, device=model.device)


def _loss(logits: Tensor, owners: Tensor, is_right: Tensor) -> Tensor:
    """One term makes the logit a chance, for the confidence. The other makes a right program outrank its rivals."""
    loss = F.binary_cross_entropy_with_logits(logits, is_right.float(), reduction="sum") / 2
    for owner in owners[is_right].unique():
        loss = loss + logits[owners == owner].logsumexp(0) - logits[(owners == owner) & is_right].logsumexp(0)
    return loss / _BATCH_SIZE


def fit_verifier(verifier: Verifier, examples: Sequence[Lesson], seed: int = 1) -> None:
    rng = random.Random(seed)
    order = [each for _ in range(_EPOCHS) for each in rng.sample(examples, len(examples))]
    optimizer = torch.optim.AdamW(verifier.requires_grad_(True).parameters(), _LEARNING_RATE, weight_decay=0.1)
    schedule = get_linear_schedule_with_warmup(optimizer, len(order) // 20, len(order))
    verifier.train()
    for exhibits, is_right in order:
        optimizer.zero_grad()
        _loss(verifier(exhibits), exhibits.owners, is_right).backward()
        torch.nn.utils.clip_grad_norm_(verifier.parameters(), 1.0)
        optimizer.step()
        schedule.step()
    verifier.eval()
