"""Runs every example of the README and the docs, and checks the results that they show.

A Python result is a literal in a comment after its expression. A command's is the `text` block that follows it.
Downloads and uploads go to loopback stand-ins, and training is cut to one step of a tiny backbone.
"""

import ast
import io
import json
import re
import runpy
import shlex
import sys
import tomllib
from urllib.request import urlopen

import gradio
import openpyxl
import pytest
from stand_ins import REPO
from support import LABELS, ROOT, TEXTS, free_port, tiny_backbone, tiny_tokenizer, write_lines

import eptx
from eptx.cli import main
from eptx.datasets_scripts.labels import parse_label
from eptx.training import run
from eptx.training.recipe import load_recipe

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("eptx/metrics/*/README.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run_python_block(code, names):
    lines = [*code.split("\n"), ""]
    for statement in ast.parse(code).body:
        source = ast.get_source_segment(code, statement)
        if not isinstance(statement, ast.Expr):
            exec(source, names)
            continue
        value = eval(source, names)
        comment = lines[statement.end_lineno - 1].encode()[statement.end_col_offset :].decode().strip()
        for line in [] if comment else lines[statement.end_lineno :]:
            if not line.startswith("#"):
                break
            comment += line
        if re.match(r"""# (?:[\[{('"\d-]|True|False|None)""", comment):
            assert value == ast.literal_eval(comment.replace("#", "").strip()), source


def cut_short(recipe_path, overrides):
    """Overrides that keep the recipe's settings but for its size."""
    recipe = load_recipe(recipe_path, overrides)
    short = ["trainer.max_steps=1", "trainer.eval_strategy='no'", "trainer.load_best_model_at_end=false"]
    if recipe.start_from:
        return short
    kind = "t5" if "t5" in recipe.backbone else "bert"
    tiny_backbone(kind).save_pretrained(kind)
    tiny_tokenizer().save_pretrained(kind)
    short += [
        f"backbone={kind}",
        "keep_tokens=null",
        "int8_products=false",
        "frozen_layers=0",
        "config.program_beams=1",
    ]
    if len(recipe.train) > 1:
        short += [f"{key}=[{{name: labels.jsonl}}]" for key in ("train", "dev", "calibration", "verification")]
    return short


def check_install(words):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    target = re.fullmatch(r"\.(?:\[(.+)\])?", words[-1])
    assert target and set((target[1] or "test").split(",")) <= extras.keys()


def post(url, body):
    with urlopen(url, body.encode()) as reply:
        return json.load(reply)


def run_command(command, monkeypatch, hub):
    source, _, command = command.rpartition(" | ")
    if source:
        with open(source.removeprefix("cat "), "rb") as file:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read())))
    words = shlex.split(re.sub(r"^(?:[A-Z_]+=\S+ )+", "", command).replace("\\$", "$"), comments=True)
    match words:
        case ["eptx", "cross-validate", recipe, *overrides]:
            assert main([*words[1:], *cut_short(recipe, overrides)]) == 0
        case ["eptx", "demo", *arguments, "&", "curl", url, "-d", body]:
            replies = []
            with monkeypatch.context() as meanwhile:
                meanwhile.setattr(gradio.Blocks, "block_thread", lambda _: replies.append(post(url, body)))
                assert main(["demo", *arguments]) == 0
            assert replies[0]["feedback"]["verdict"] == "slip"
        case ["eptx", *arguments]:
            hub.private = None if "--private" in arguments else hub.private  # the stand-in holds one repository
            assert main(arguments) == 0
        case ["accelerate", "launch", *arguments] if "train.py" in arguments:
            recipe, *overrides = arguments[arguments.index("train.py") + 1 :]
            run.main([recipe, *overrides, *cut_short(recipe, overrides)])
        case ["pip", "install", *_]:  # test_checkpoints.py installs for real
            check_install(words)
        case ["accelerate", "launch", *_, script, argument]:  # as one process; test_examples.py has two
            monkeypatch.setattr(sys, "argv", [script, argument])
            runpy.run_path(ROOT / script, run_name="__main__")
        case ["python", script, *_]:  # a benchmark takes too long, so it is only imported
            runpy.run_path(ROOT / script)
        case ["git", "clone", *_] | ["cd", _] | ["pytest"]:  # these lead to this very run
            pass
        case _:
            pytest.fail(f"no way to run {command!r}")


@pytest.fixture
def workplace(tmp_path, monkeypatch, served_upstream):
    """The files that the examples name."""
    folder = tmp_path / "work"
    (folder / "path/to").mkdir(parents=True)
    (folder / "path/to/pen").symlink_to(served_upstream)
    (folder / "recipes").symlink_to(ROOT / "recipes")
    (folder / "runs/finetune").mkdir(parents=True)
    write_lines(folder / "labels.jsonl", LABELS)
    (folder / "problems.txt").write_text("\n".join(TEXTS))
    (folder / "week3.csv").write_text("text\n" + "\n".join(map(json.dumps, TEXTS)))
    book = openpyxl.Workbook()
    for text in ("question", *TEXTS):
        book.active.append([text])
    book.save(folder / "week3.xlsx")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setattr(gradio.Blocks, "block_thread", lambda page: None)
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda each: str(each.relative_to(ROOT)))
def test_the_examples_run_and_show_true_results(page, workplace, hub, monkeypatch, capsys):
    if page.name == "evaluation.md":  # it follows on from training.md
        (workplace / "runs/finetune/final").symlink_to(eptx.pretrained("eptx-small-en"))
    names, printed = {"eptx": eptx}, ""
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        block = re.sub(r"YOUR_NAME/[\w-]+", REPO, block).replace("7860", str(free_port()))
        if language == "python":
            run_python_block(block, names)
        elif language == "sh":
            capsys.readouterr()
            for command in re.split(r" && |\n", block.replace("\\\n", "").replace(" &\n", " & ").strip()):
                run_command(command, monkeypatch, hub)
            printed = capsys.readouterr().out
        elif language == "text":
            assert " ".join(block.split()) in " ".join(printed.split())
        else:
            assert language == "json"
            assert all(parse_label(json.loads(line)) for line in block.splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda each: str(each.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_a_wrong_result_in_an_example_fails():
    with pytest.raises(AssertionError):
        run_python_block("1 + 1  # 3", {})
    with pytest.raises(AssertionError):
        run_python_block("[1, 2]\n# [1,\n#  3]", {})
