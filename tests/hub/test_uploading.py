import base64
import hashlib
import json
import re
import shutil
from collections import defaultdict
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace
from urllib.parse import unquote

import huggingface_hub
import pytest
import transformers
from huggingface_hub import ModelCard
from support import LABELS, TEXTS, serving, write_lines
from transformers import AutoModel, pipeline

from eptx.cli import main

REPO = "me/solver"


class Handler(BaseHTTPRequestHandler):
    """A stand-in for the Hub that keeps one repository: its files on each branch and in each pull request."""

    repo: SimpleNamespace

    def log_message(self, *arguments):
        pass

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body), "X-Repo-Commit": self.commit}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body * (self.command != "HEAD"))

    @property
    def commit(self):
        return hashlib.sha1(f"{self.server.server_port} {self.repo.commits}".encode()).hexdigest()

    @property
    def branch(self):
        found = re.search(r"/(?:commit|preupload|branch|resolve|tree|revision)/([^/?]+)", self.path)
        return unquote(found[1]) if found and found[1] != self.commit else "main"

    def do_POST(self):
        body, repo = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.repo
        url = f"http://{self.headers['Host']}/{REPO}"
        answer = {"url": url, "commitUrl": f"{url}/commit/{self.commit}", "commitOid": self.commit}
        if self.path.endswith("/repos/create") and repo.private is None:
            asked = json.loads(body)
            repo.private = bool(asked.get("private")) or asked.get("visibility") == "private"
        elif "/branch/" in self.path:
            repo.branches.setdefault(self.branch, dict(repo.branches["main"]))
        elif self.branch not in repo.branches:
            return self.reply({}, 404, X_Error_Code="RevisionNotFound")
        elif "/preupload/" in self.path:
            listed = json.loads(body)["files"]
            answer = {"files": [each | {"uploadMode": "regular", "shouldIgnore": False} for each in listed]}
        elif "/commit/" in self.path:
            files = (repo.requests if "create_pr=1" in self.path else repo.branches)[self.branch]
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            repo.commits += 1
            answer["pullRequestUrl"] = f"{url}/discussions/1"
        self.reply(answer)

    def do_GET(self):
        name, files = self.path.partition("?")[0].rpartition("/")[2], self.repo.branches.get(self.branch)
        if files is None:
            self.reply({}, 404, X_Error_Code="RevisionNotFound")
        elif "/tree/" in self.path and name in ("main", self.commit):
            self.reply([{"type": "file", "path": each, "size": len(files[each]), "oid": self.commit} for each in files])
        elif self.path.startswith("/api/") and "/tree/" not in self.path:
            siblings = [{"rfilename": each} for each in files]
            self.reply({"id": REPO, "sha": self.commit, "private": self.repo.private, "siblings": siblings})
        elif name in files:
            self.reply(files[name], ETag=hashlib.sha1(files[name]).hexdigest())
        else:
            self.reply({}, 404, X_Error_Code="EntryNotFound")

    do_HEAD = do_GET


@pytest.fixture
def hub(monkeypatch, tmp_path):
    repo = SimpleNamespace(private=None, branches={"main": {}}, requests=defaultdict(dict), commits=0)
    with serving(type("Hub", (Handler,), {"repo": repo})) as url:
        settings = {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(huggingface_hub.constants, name, value)
        for api in (huggingface_hub.hf_api.api, transformers.utils.hub.hf_api()):
            monkeypatch.setattr(api, "endpoint", url)
        monkeypatch.setenv("HF_TOKEN", "hf_test")
        yield repo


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
