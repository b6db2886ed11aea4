"""Trainer, taught our batches, our optimizers and dev correctness."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from statistics import fmean
from typing import Any

import torch
from accelerate.utils import gather_object
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import Trainer, TrainerCallback, TrainerControl, TrainerState
from transformers.trainer_callback import ExportableState

from ..answering.verdict import judge
from ..datasets_scripts import Problem
from ..engine.batching import predict
from ..evaluation.scoring import is_correct
from .recipe import Recipe


def optimizer_class(recipe: Recipe) -> Callable[..., torch.optim.Optimizer]:
    if recipe.optimizer == "adamw":
        return partial(torch.optim.AdamW, fused=True)
    try:
        from pytorch_optimizer import Lamb
    except ImportError:
        raise ValueError('optimizer=lamb needs an extra: run pip install ".[lamb]"') from None
    return partial(Lamb, max_grad_norm=0.0)  # Trainer has already clipped the gradients


class Stopwatch(TrainerCallback, ExportableState):
    """Training time, kept in each checkpoint so that it adds up over resumed runs."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.last = time.monotonic()

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        saved = state.stateful_callbacks.get(type(self).__name__, {})
        self.seconds, self.last = saved.get("attributes", {}).get("seconds", 0.0), time.monotonic()

    def on_step_end(self, *args: Any, **kwargs: Any) -> None:
        self.seconds, self.last = self.seconds + time.monotonic() - self.last, time.monotonic()

    def state(self) -> dict[str, Any]:
        return {"args": {}, "attributes": {"seconds": self.seconds}}


class SolverTrainer(Trainer):
    optimizer: torch.optim.Optimizer | None
    control: TrainerControl

    def __init__(self, recipe: Recipe, dev: Mapping[str, Sequence[Problem]], **kwargs: Any) -> None:
        self.recipe = recipe
        self.dev = dev
        self.stopwatch = Stopwatch()
        # Each item of the data set is a whole batch.
        super().__init__(data_collator=itemgetter(0), eval_dataset=dev or None, callbacks=[self.stopwatch], **kwargs)

    def floating_point_ops(self, inputs: Any) -> int:
        return 0

    def training_step(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        if not (self.args.bf16 and self.args.device.type == "cpu"):
            return super().training_step(*args, **kwargs)
        with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's backward pass in bf16 would take a third of the step
            return super().training_step(*args, **kwargs)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            args = self.args
            groups: dict[tuple[float, float], list[torch.Tensor]] = {}
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    is_pretrained = name.startswith("encoder.") or ".stack." in name
                    rate = (is_pretrained and self.recipe.encoder_learning_rate) or args.learning_rate
                    groups.setdefault((rate, args.weight_decay * (parameter.dim() > 1)), []).append(parameter)
            settings = [{"params": each, "lr": rate, "weight_decay": decay} for (rate, decay), each in groups.items()]
            self.optimizer = optimizer_class(self.recipe)(
                settings, lr=args.learning_rate, betas=(args.adam_beta1, args.adam_beta2), eps=args.adam_epsilon
            )
        return self.optimizer

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Correctness from raw text on each dev set, and their mean. The processes share the problems."""
        model = self.accelerator.unwrap_model(self.model).eval()
        scores = {}
        for name, problems in self.dev.items():
            mine = problems[self.args.process_index :: self.args.world_size]
            predictions = predict(model, [each.text for each in mine])
            marks = [
                is_correct(problem, judge(each, model.config)) for problem, each in zip(mine, predictions, strict=True)
            ]
            scores[f"{metric_key_prefix}_{name}"] = 100 * fmean(gather_object(marks))
        scores[f"{metric_key_prefix}_correctness"] = fmean(scores.values())
        self.log(scores)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, scores)
        return scores
