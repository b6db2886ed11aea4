"""Uploads to the Hub, of named files and never of whatever a folder holds."""

import json
import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import CommitInfo, CommitOperationAdd, HfApi
from huggingface_hub.errors import EntryNotFoundError, RevisionNotFoundError
from transformers.utils import CONFIG_NAME, PushToHubMixin

from .card import CARD_NAME, add_tags, is_generated
from .files import model_files
from .summary import public_name

logger = logging.getLogger(__name__)


def _open_repository(api: HfApi, repo_id: str, repo_type: str, private: bool | None) -> str:
    repo_id = api.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True).repo_id
    # The Hub ignores `private` for a repository that exists.
    if private and not api.repo_info(repo_id, repo_type=repo_type).private:
        raise ValueError(f"{repo_id} exists and is public, so nothing was uploaded: make it private, or choose another")
    return repo_id


def _remote_card(api: HfApi, repo_id: str, revision: str | None) -> Path | None:
    try:
        return Path(api.hf_hub_download(repo_id, CARD_NAME, revision=revision))
    except RevisionNotFoundError:  # a new branch starts from main
        return _remote_card(api, repo_id, None) if revision else None
    except EntryNotFoundError:
        return None


def _hide_backbone_path(folder: Path) -> None:
    """Folders that version 0.1 saved name a local backbone by its path."""
    config = json.loads((folder / CONFIG_NAME).read_bytes())
    summary = config.get("training_summary") or {}
    paths = {config["encoder_config"].get("_name_or_path", ""), summary.get("backbone", "")}
    for name, quoted in ((CONFIG_NAME, json.dumps), (CARD_NAME, "`{}`".format)):
        if (folder / name).exists():
            content = (folder / name).read_bytes()
            for path in paths:
                content = content.replace(quoted(path).encode(), quoted(public_name(path)).encode())
            (folder / name).write_bytes(content)


def upload_model(
    folder: Path,
    repo_id: str,
    *,
    variant: str | None = None,
    private: bool | None = None,
    token: str | bool | None = None,
    revision: str | None = None,
    tags: Sequence[str] = (),
    replace_card: bool = False,
    commit_message: str | None = None,
    commit_description: str | None = None,
    create_pr: bool = False,
) -> CommitInfo:
    """Unless `replace_card` is set, a generated card gives way to one that somebody wrote on the Hub."""
    api = HfApi(token=token)
    repo_id = _open_repository(api, repo_id, "model", private)
    with tempfile.TemporaryDirectory() as name:
        staged = Path(name)
        for file in model_files(folder, variant):
            shutil.copyfile(file, staged / file.name)
        _hide_backbone_path(staged)
        card = staged / CARD_NAME
        remote = _remote_card(api, repo_id, revision) if not replace_card and is_generated(card) else None
        if remote and not is_generated(remote):
            logger.warning("Keeping the card that %s has. To get a generated one, delete it there.", repo_id)
            shutil.copyfile(remote, card)
        if tags:
            add_tags(card, tags)
        # `PushToHubMixin.push_to_hub` would put a blank card in place of ours, so only its last step is used.
        return PushToHubMixin()._upload_modified_files(
            staged,
            repo_id,
            files_timestamps={},
            commit_message=commit_message or "Upload model",
            commit_description=commit_description,
            token=token,
            create_pr=create_pr,
            revision=revision,
        )


def upload_dataset(folder: Path, names: Sequence[str], repo_id: str, private: bool | None = None) -> CommitInfo:
    api = HfApi()
    repo_id = _open_repository(api, repo_id, "dataset", private)
    operations = [CommitOperationAdd(name, folder / name) for name in names]
    return api.create_commit(repo_id, operations, commit_message="Upload data set", repo_type="dataset")
