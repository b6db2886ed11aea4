import json
import shutil

import pytest
from huggingface_hub import ModelCard
from stand_ins import REPO
from support import LABELS, TEXTS, write_lines
from transformers import AutoModel, pipeline

from eptx.cli import main


@pytest.fixture
def folder(trained_folder, tmp_path):
    """A model among things that are not to be uploaded."""
    folder = shutil.copytree(trained_folder, tmp_path / "model")
    (folder / "checkpoint-1").mkdir()
    for name in (".env", "pupils.json", "model.old.safetensors", "checkpoint-1/optimizer.pt", "notes.py"):
        (folder / name).write_text("secret")
    return folder


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}


WAYS = {
    "publish": lambda folder: main(["publish", str(folder), REPO]),
    "save": lambda folder: AutoModel.from_pretrained(folder).save_pretrained(folder, push_to_hub=True, repo_id=REPO),
    "push": lambda folder: pipeline("math-explain", model=str(folder)).push_to_hub(REPO),
}


@pytest.mark.parametrize("way", WAYS)
def test_upload_and_download(hub, folder, trained_folder, way):
    WAYS[way](folder)
    assert hub.branches["main"].keys() == contents(trained_folder).keys()
    assert hub.branches["main"]["model.safetensors"] == (folder / "model.safetensors").read_bytes()
    assert pipeline("math-explain", model=REPO)(TEXTS[0])["answers"] == [7]


def test_an_export_uploads_only_its_own_files(hub, folder, tmp_path):
    (folder / "README.md").unlink()
    (folder / "mine").mkdir()
    (folder / "mine/pupils.parquet").write_text("secret")
    labels = write_lines(tmp_path / "mine.jsonl", LABELS)
    assert main(["export", str(folder), str(labels), "--push-to", REPO, "--private"]) == 0
    assert hub.private and hub.branches["main"].keys() == {"README.md", "mine/train.parquet"}


def test_a_private_upload_to_a_public_repository_is_refused(hub, folder, trained, capsys):
    hub.private = False
    assert main(["publish", str(folder), REPO, "--private"]) == 2
    assert "is public" in capsys.readouterr().err
    with pytest.raises(ValueError, match="is public"):
        trained.push_to_hub(REPO, private=True)
    assert not hub.commits
    hub.private = True
    assert main(["publish", str(folder), REPO, "--private"]) == 0


def test_a_pull_request_on_a_new_branch_leaves_main_alone(hub, trained, tmp_path):
    trained.save_pretrained(tmp_path / "new", push_to_hub=True, repo_id=REPO, create_pr=True, revision="v2")
    assert hub.branches == {"main": {}, "v2": {}}
    assert hub.requests == {"v2": contents(tmp_path / "new")}


def test_branch_tags_and_shards(hub, folder):
    model = AutoModel.from_pretrained(folder)
    model.add_model_tags("school")
    model.push_to_hub(REPO, revision="v2", tags=["eptx", "grade-3"], max_shard_size="100KB")
    files = hub.branches["v2"]
    assert not hub.branches["main"]
    assert ModelCard(files["README.md"].decode()).data.tags == ["eptx", "math-word-problems", "school", "grade-3"]
    shards = set(json.loads(files["model.safetensors.index.json"])["weight_map"].values())
    assert len(shards) > 1 and shards <= files.keys()


def test_a_card_written_on_the_hub_is_kept_and_a_generated_one_renewed(hub, folder):
    model, files = AutoModel.from_pretrained(folder), hub.branches["main"]
    model.push_to_hub(REPO, tags="school")
    model.config.max_text_tokens = 123
    model.push_to_hub(REPO)
    assert b"123 tokens" in files["README.md"]
    files["README.md"] = b"# Our own words\n"
    hub.commits += 1
    model.push_to_hub(REPO, tags="school")
    card = ModelCard(files["README.md"].decode())
    assert (card.text.strip(), card.data.tags) == ("# Our own words", ["school"])


def test_publishing_an_old_folder_hides_its_backbones_path(hub, folder):
    config = json.loads((folder / "config.json").read_bytes())
    config["training_summary"] = {"backbone": "/home/mia/bert", "stages": [], "dev": {}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "README.md").write_text("It started from `/home/mia/bert`.")
    assert main(["publish", str(folder), REPO]) == 0
    assert hub.branches["main"]["README.md"] == b"It started from `bert`."
    assert json.loads(hub.branches["main"]["config.json"])["training_summary"]["backbone"] == "bert"
