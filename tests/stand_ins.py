"""Loopback stand-ins for the Hub and for the public sets' repositories, as fixtures."""

import base64
import hashlib
import json
import re
from collections import defaultdict
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler
from types import SimpleNamespace
from urllib.parse import unquote

import huggingface_hub
import pytest
import transformers
from support import serving, write_lines

from eptx.datasets_scripts import gsm8k, mwp_korean, noun_mwp, pen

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


RECORD = {
    "_id": "a",
    "dataset": "draw",
    "text": "A pen costs $3.50, a cap 2. Total?",
    "numbers": [
        {"key": "N_00", "value": "1", "tokenRange": [0]},
        {"key": "N_01", "value": 3.5, "tokenRange": [3]},
        {"key": "N_02", "value": "2", "tokenRange": [6]},
    ],
    "equations": ["t = N_00 * N_01 + N_02"],
    "answers": [{"t": 5.5, "spare": 1, "_selected": True}],
    "explanations": {"w0": {"t": "sum"}, "w1": {"N_01": "the pen", "N_02": "", "t": "the total"}},
    "worker_for_train": "w1",
}
WORKED = {"question": "Al has 9 pens and loses 2. How many are left?", "answer": "9-2=<<9-2=7>>7\n#### 7"}
NOUN = {
    "question": "가는 3개, 나는 5개입니다. 더 많은 것은?",
    "answer": "나",
    "expression": "[['TAR','가','X0'],['TAR','나','X1'],['=','R0','3'],['=','R1','5'],"
    "['arg',None],['ord','R4','-1'],['END','R5']]",
}


@pytest.fixture
def upstream(tmp_path):
    files = {"dataset/pen.json": json.dumps([RECORD]), "dataset/noun/dataset.json": "\ufeff" + json.dumps({"n": NOUN})}
    for name in ("pen", "mawps-fold0"):
        files |= {f"experiments/{name}/{split}": "a\nmissing\n" for split in pen.SPLIT_SETS[name]}
    folds = json.dumps({"train": {"n": NOUN}, "test": {"n": NOUN}})
    files |= {f"dataset/noun/fold/noun_fold{fold}.json": folds for fold in range(5)}
    files["grade_school_math/data/train.jsonl"] = files["grade_school_math/data/test.jsonl"] = json.dumps(WORKED)
    files["public_mwp_data.json"] = json.dumps({"10": NOUN | {"class": "크기비교"}})
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    return tmp_path


@pytest.fixture
def served_upstream(upstream, monkeypatch):
    with serving(partial(SimpleHTTPRequestHandler, directory=upstream)) as url:
        for builder in (pen.Pen, noun_mwp.NounMwp, gsm8k.Gsm8k, mwp_korean.MwpKorean):
            monkeypatch.setattr(builder, "UPSTREAM", url)
        monkeypatch.setattr(gsm8k, "LABELS", write_lines(upstream / "gsm8k-labels.jsonl", []))
        monkeypatch.setattr(mwp_korean, "LABELS", {})
        yield upstream
