"""Saving, loading and uploading a model as a complete Hub repository."""

import os
import tempfile
from pathlib import Path
from typing import Any, Self

from huggingface_hub import CommitInfo, HfApi
from transformers import PreTrainedModel
from transformers.utils import PROCESSOR_NAME, cached_file

from ..processing_eptx import EPTXProcessor
from .card import model_card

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


class HubMixin(PreTrainedModel):
    """The processor travels with the model, so that no save leaves a folder that can't solve."""

    _processor: EPTXProcessor | None = None

    @property
    def processor(self) -> EPTXProcessor:
        if self._processor is None:
            raise ValueError("this model has no processor: set `model.processor = EPTXProcessor(tokenizer)`")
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
        loaded = super().from_pretrained(place, *args, **kwargs | {"use_safetensors": True})
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        if place and cached_file(place, PROCESSOR_NAME, _raise_exceptions_for_missing_entries=False, **location):
            model.processor = EPTXProcessor.from_pretrained(place, trust_remote_code=False, **location)
        return loaded

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        kind = self.config.model_type
        classes = {
            "AutoConfig": (f"configuration_{kind}", type(self.config).__name__),
            "AutoModel": (f"modeling_{kind}", type(self).__name__),
            "AutoProcessor": ("processing_eptx", EPTXProcessor.__name__),
        }
        self.config.auto_map = {auto: f"{module}.{name}" for auto, (module, name) in classes.items()}
        folder = Path(save_directory)
        folder.mkdir(parents=True, exist_ok=True)
        upload = {key: kwargs.pop(key) for key in ("repo_id", "private", "token", "commit_message") if key in kwargs}
        should_upload = kwargs.pop("push_to_hub", False)
        super().save_pretrained(folder, *args, **kwargs)
        if not kwargs.get("is_main_process", True):
            return
        for module, name in classes.values():
            (folder / f"{module}.py").write_text(_REMOTE_MODULE.format(name=name), encoding="utf-8")
        (folder / "README.md").write_text(model_card(self.config, self.num_parameters()), encoding="utf-8")
        if self._processor:
            self._processor.save_pretrained(folder)
        if should_upload:
            upload_folder(folder, upload.pop("repo_id", folder.name), **upload)

    def push_to_hub(self, repo_id: str, **options: Any) -> CommitInfo:
        """Takes `private`, `token`, `commit_message`, `revision` and `create_pr`."""
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder)
            return upload_folder(Path(folder), repo_id, **options)


def upload_folder(
    folder: Path,
    repo_id: str,
    repo_type: str = "model",
    private: bool | None = None,
    token: str | None = None,
    **commit: Any,
) -> CommitInfo:
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True).repo_id
    return api.upload_folder(
        repo_id=repo_id, repo_type=repo_type, folder_path=folder, ignore_patterns="__pycache__/*", **commit
    )
