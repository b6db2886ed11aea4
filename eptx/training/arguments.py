"""A recipe's `TrainingArguments` on this machine."""

import logging

import torch
from transformers import TrainingArguments

from .recipe import Recipe

logger = logging.getLogger(__name__)


class OneDeviceArguments(TrainingArguments):
    """With more GPUs to a process, Trainer would use DataParallel, which can't split our batches."""

    @property
    def n_gpu(self) -> int:
        return min(super().n_gpu, 1)


def mixed_precision(recipe: Recipe, has_gpu: bool) -> dict[str, bool]:
    """bf16 where the GPU has it in hardware and else fp16, unless the recipe chooses."""
    has_bf16 = has_gpu and torch.cuda.is_bf16_supported(including_emulation=False)
    return {
        "bf16": recipe.trainer.get("bf16", has_bf16 and not recipe.trainer.get("fp16")),
        "fp16": recipe.trainer.get("fp16", has_gpu and not has_bf16 and not recipe.trainer.get("bf16")),
    }


def training_arguments(recipe: Recipe) -> TrainingArguments:
    has_gpu = torch.cuda.is_available() and not recipe.trainer.get("use_cpu")
    settings = {
        "eval_strategy": "steps" if recipe.dev else "no",
        "eval_steps": 0.1,
        "save_steps": recipe.trainer.get("eval_steps", 0.1),
        "logging_steps": 50,
        "save_total_limit": 2,
        # A model that writes no equations is never correct, so its first checkpoint would count as its best.
        "load_best_model_at_end": bool(recipe.dev) and recipe.config.get("variant") != "p1-only",
        "metric_for_best_model": "correctness" if recipe.dev else None,
        "enable_jit_checkpoint": True,
        "use_cpu": not has_gpu,
        "report_to": "none",
        "disable_tqdm": False,
        **mixed_precision(recipe, has_gpu),
        **recipe.trainer,
    }
    try:
        arguments = OneDeviceArguments(
            recipe.output_dir,
            num_train_epochs=1,
            per_device_train_batch_size=1,
            train_sampling_strategy="sequential",
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            ddp_find_unused_parameters=True,
            **settings,
        )
    except TypeError as error:
        raise ValueError(f"the recipe's `trainer` settings are wrong: {error}") from None
    if has_gpu and arguments.world_size == 1 and torch.cuda.device_count() > 1:
        logger.warning("Training on one GPU. To use them all, start with `accelerate launch --multi_gpu`.")
    return arguments
