"""Saving, loading and uploading a model as a complete Hub repository."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, Self

from huggingface_hub import CommitInfo
from transformers import PreTrainedModel
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME

from ..processing_eptx import EPTXProcessor
from .card import CARD_NAME, is_generated, model_card
from .files import weights_entries, weights_files
from .integrity import check_weights, load_processor, naming_damage
from .quiet import quiet_loading
from .summary import public_name
from .uploading import upload_model

# Remote code can't hold sub-packages, so a repository's modules only import the installed package. The `try`
# keeps transformers from advising `pip install eptx`, a name that is not ours on PyPI.
_REMOTE_MODULE = """try:
    from eptx import {name}  # noqa: F401
except ImportError as error:
    raise ImportError(
        "This model needs the eptx package, which is not on PyPI: run `pip install .` in a clone of its repository."
    ) from error
"""
_LOCATION_ARGUMENTS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")
_UPLOAD_ARGUMENTS = ("commit_description", "commit_message", "create_pr", "private", "revision", "tags", "token")


class HubMixin(PreTrainedModel):
    """The processor travels with the model, so that no save leaves a folder that can't solve."""

    _processor: EPTXProcessor | None = None

    @property
    def processor(self) -> EPTXProcessor:
        if self._processor is None:
            raise ValueError(
                f"this model came without a processor ({PROCESSOR_NAME}): "
                "copy its folder again, or set `model.processor = EPTXProcessor(tokenizer)`"
            )
        return self._processor

    @processor.setter
    def processor(self, processor: EPTXProcessor) -> None:
        self._processor = processor

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing, or a save would try to copy the package's source."""

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: str | os.PathLike[str] | None, *args: Any, **kwargs: Any
    ) -> Self:
        location = {key: kwargs[key] for key in _LOCATION_ARGUMENTS if kwargs.get(key) is not None}
        place = pretrained_model_name_or_path
        if place is None:
            return super().from_pretrained(place, *args, **kwargs)
        ours = {"use_safetensors": True, "output_loading_info": True, "ignore_mismatched_sizes": True}
        with quiet_loading(), naming_damage(place):
            model, report = super().from_pretrained(place, *args, **kwargs | ours)
            check_weights(model, report, place, location, may_resize=kwargs.get("ignore_mismatched_sizes", False))
        model._processor = load_processor(place, location)
        return (model, report) if kwargs.get("output_loading_info") else model  # type: ignore[return-value]

    def save_pretrained(
        self,
        save_directory: str | os.PathLike[str],
        is_main_process: bool = True,
        state_dict: dict[str, Any] | None = None,
        push_to_hub: bool = False,
        *,
        variant: str | None = None,
        **kwargs: Any,
    ) -> None:
        folder = Path(save_directory)
        folder.mkdir(parents=True, exist_ok=True)
        repo_id = kwargs.pop("repo_id", None) or folder.resolve().name
        upload = {key: kwargs.pop(key) for key in _UPLOAD_ARGUMENTS if key in kwargs}
        self.config.auto_map = {auto: f"{module}.{name}" for auto, (module, name) in self._remote_classes().items()}
        self._forget_local_paths()
        super().save_pretrained(folder, is_main_process, state_dict, variant=variant, **kwargs)
        if not self.should_save_on_this_rank(is_main_process):
            return
        _tidy_weights(folder, variant)
        self._save_companions(folder)
        if push_to_hub:
            self._upload(folder, repo_id, variant=variant, **upload)

    def push_to_hub(self, repo_id: str, *, max_shard_size: int | str = "50GB", **options: Any) -> CommitInfo:
        """Takes the arguments of transformers' own method."""
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder, max_shard_size=max_shard_size)
            return self._upload(Path(folder), repo_id, **options)

    def _remote_classes(self) -> dict[str, tuple[str, str]]:
        kind = self.config.model_type
        return {
            "AutoConfig": (f"configuration_{kind}", type(self.config).__name__),
            "AutoModel": (f"modeling_{kind}", type(self).__name__),
            "AutoProcessor": ("processing_eptx", EPTXProcessor.__name__),
        }

    def _forget_local_paths(self) -> None:
        self.config.encoder_config.name_or_path = ""
        if summary := self.config.training_summary:
            summary["backbone"] = public_name(summary["backbone"])

    def _save_companions(self, folder: Path) -> None:
        for module, name in self._remote_classes().values():
            (folder / f"{module}.py").write_text(_REMOTE_MODULE.format(name=name), encoding="utf-8")
        card = folder / CARD_NAME
        if not card.exists() or is_generated(card):
            card.write_text(model_card(self.config, self.num_parameters(), self.model_tags or ()), encoding="utf-8")
        if self._processor:
            self._processor.save_pretrained(folder)

    def _upload(self, folder: Path, repo_id: str, tags: str | list[str] | None = None, **options: Any) -> CommitInfo:
        tags = [*(self.model_tags or ()), *([tags] if isinstance(tags, str) else tags or ())]
        return upload_model(folder, repo_id, tags=tags, **options)


def _tidy_weights(folder: Path, variant: str | None) -> None:
    entries = weights_entries(folder, variant)
    if all(map(Path.exists, entries)):  # an earlier save's whole weights would hide the new shards
        min(entries, key=lambda each: each.stat().st_mtime_ns).unlink()
    for file in weights_files(folder, variant):
        shutil.copymode(folder / CONFIG_NAME, file)  # safetensors lets only the owner read
