import base64
import hashlib
import json
from http.server import BaseHTTPRequestHandler

import pytest
from support import TEXTS, run_python, serving
from transformers import pipeline

COMMIT = "1" * 40


def test_a_saved_folder_loads_in_a_fresh_process_also_after_a_resave(trained_folder, tmp_path):
    script = """
import sys
from transformers import AutoModel, pipeline
print(pipeline("math-explain", model=sys.argv[1], trust_remote_code=True)(sys.argv[3])["answers"])
AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True).save_pretrained(sys.argv[2])
"""
    for source, target in ((trained_folder, tmp_path / "second"), (tmp_path / "second", tmp_path / "third")):
        done = run_python("-c", script, source, target, TEXTS[0], cwd=tmp_path)
        assert done.stdout.strip() == "[7]", done.stderr
        assert {each.name for each in target.iterdir()} == {each.name for each in trained_folder.iterdir()}


def test_a_pipeline_saves_a_complete_repository(trained, tmp_path):
    pipeline("math-explain", model=trained).save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["format_version"] == 1 and "custom_pipelines" not in config
    assert "library_name: transformers" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert pipeline("math-explain", model=str(tmp_path))(TEXTS[0])["answers"] == [7]


def test_without_the_package_the_message_is_ours(trained_folder):
    done = run_python("-S", trained_folder / "modeling_eptx.py")
    assert "not on PyPI" in done.stderr


@pytest.fixture
def hub():
    """A stand-in for the Hub that keeps one repository's files."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def reply(self, body, status=200, **headers):
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body), "X-Repo-Commit": COMMIT}).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(body * (self.command != "HEAD"))

        def do_POST(self):
            body, url = self.rfile.read(int(self.headers["Content-Length"])), f"http://{self.headers['Host']}/me/solver"
            if "/preupload/" in self.path:
                listed = json.loads(body)["files"]
                return self.reply(
                    {"files": [each | {"uploadMode": "regular", "shouldIgnore": False} for each in listed]}
                )
            for line in map(json.loads, body.splitlines() if "/commit/" in self.path else []):
                if line["key"] == "file":
                    files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            self.reply({"url": url, "commitUrl": f"{url}/commit/{COMMIT}", "commitOid": COMMIT})

        def do_GET(self):
            name = self.path.partition("?")[0].rpartition("/")[2]
            if "/tree/" in self.path and name in ("main", COMMIT):
                self.reply([{"type": "file", "path": each, "size": len(files[each]), "oid": COMMIT} for each in files])
            elif self.path.startswith("/api/") and "/tree/" not in self.path:
                self.reply({"id": "me/solver", "sha": COMMIT, "siblings": [{"rfilename": each} for each in files]})
            elif name in files:
                self.reply(files[name], ETag=hashlib.sha1(files[name]).hexdigest())
            else:
                self.reply({}, 404, X_Error_Code="EntryNotFound")

        do_HEAD = do_GET

    with serving(Handler) as url:
        yield files, {"HF_ENDPOINT": url, "HF_TOKEN": "hf_test", "HF_HUB_DISABLE_XET": "1", "HF_HUB_OFFLINE": "0"}


def test_upload_and_download(hub, trained_folder):
    files, env = hub
    script = """
import sys, eptx
from eptx.cli import main
from transformers import pipeline
pipeline("math-explain", model=sys.argv[1]).push_to_hub("me/solver")
assert main(["publish", sys.argv[1], "me/solver"]) == 0
print(pipeline("math-explain", model="me/solver")(sys.argv[2])["answers"])
"""
    done = run_python("-c", script, trained_folder, TEXTS[0], env=env)
    assert done.stdout.endswith("[7]\n"), done.stderr
    assert files == {each.name: each.read_bytes() for each in trained_folder.iterdir() if each.is_file()}
