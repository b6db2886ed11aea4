"""A run resumes only from checkpoints of the same recipe, data and starting weights."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch

from ..datasets_scripts import Problem
from ..modeling_shared import SolverModel
from .recipe import Recipe

RECORD = "run.json"
# These may change between two starts, since the steps come out the same.
_FREE_SETTINGS = {"output_dir", "data_dir", "calibrate", "calibration", "verification", "solved_precision", "save_half"}
_FREE_TRAINER_SETTINGS = ("logging_", "log_", "save_", "report_to", "disable_tqdm", "dataloader_")


def _digest(pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()


def identify(recipe: Recipe, data: Iterable[Sequence[Problem]], model: SolverModel, processes: int) -> dict[str, Any]:
    """All that decides what a run learns, under names for a message."""
    settings = recipe.model_dump(mode="json", exclude=_FREE_SETTINGS, exclude_defaults=True)
    for key, value in settings.pop("trainer", {}).items():
        if not key.startswith(_FREE_TRAINER_SETTINGS):
            settings[f"trainer.{key}"] = value
    # The other weights may be drawn at random, and not alike on every machine.
    weights = (each.flatten().view(torch.uint8).numpy().tobytes() for each in model.encoder.state_dict().values())
    return settings | {
        "the problems": _digest(json.dumps(each.to_row()).encode() for problems in data for each in problems),
        "the starting weights": _digest(weights),
        "the number of processes": processes,
    }


def last_whole_checkpoint(folder: Path) -> Path | None:
    """A kill can leave the newest one half written; its state is the file that Trainer writes last."""
    for path in sorted(folder.glob("checkpoint-*[0-9]"), key=lambda each: -int(each.name.rpartition("-")[2])):
        try:
            json.loads((path / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            continue
        return path
    return None


def claim(folder: Path, identity: dict[str, Any], is_main_process: bool) -> Path | None:
    """Takes the folder for this run, and gives the checkpoint to resume from. Another run's work is left alone."""
    record, checkpoint = folder / RECORD, last_whole_checkpoint(folder)
    if checkpoint or (folder / "final").exists():
        advice = "choose another output_dir, or delete this one to start anew"
        if not record.exists():
            raise ValueError(f"{folder} holds a run whose recipe and data are unknown: {advice}")
        earlier = json.loads(record.read_bytes())
        if changed := sorted(key for key in earlier | identity if earlier.get(key) != identity.get(key)):
            raise ValueError(f"{folder} holds a run that differs in {', '.join(changed)}: {advice}")
    elif is_main_process:
        folder.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(identity, indent=2) + "\n", encoding="utf-8")
    return checkpoint
