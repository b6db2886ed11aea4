"""The shipped models work as documented. How accurate they are is a benchmark: see docs/results.md."""

import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from support import ROOT, run_python
from transformers import AutoModel, pipeline

import eptx
from eptx.hub.card import model_card

README_PROBLEM = "Two numbers add up to 55 and differ by 15. Find the larger."
KOREAN = "귤을 은혜는 14개, 아린이는 9개 먹었습니다. 귤을 더 적게 먹은 사람은 누구입니까?"


@pytest.mark.parametrize(("name", "megabytes"), [("eptx-small-en", 95), ("nept-small-ko", 60)])
def test_size_format_and_card(name, megabytes):
    folder = Path(eptx.pretrained(name))
    assert (folder / "model.safetensors").stat().st_size <= megabytes * 10**6
    assert {each.dtype for each in load_file(folder / "model.safetensors").values()} == {torch.float16}
    model, report = AutoModel.from_pretrained(folder, output_loading_info=True)
    assert model.dtype == torch.float32 and not report["missing_keys"] and not report["unexpected_keys"]
    assert (folder / "README.md").read_text(encoding="utf-8") == model_card(model.config, model.num_parameters())


def test_numbers_and_nouns_need_no_switch(english):
    nouns = [
        "Arin drank 3/7 of the milk and Eunhye drank the rest. Who drank less?",
        "Ida is taller than Max. Max is taller than Sue. Who is the shortest?",
    ]
    assert [each["answers"] for each in english([README_PROBLEM, *nouns])] == [[35], ["Arin"], ["Sue"]]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Tom had 12 apples and ate 5. How many are left?", "7 apples"),
        ("Each car holds 4 people. How many cars are needed for 18 people?", "5 cars"),
        ("A lesson starts at 10:35 and lasts 50 minutes. When does it end?", "11:25"),
        ("A pen costs 3 dollars and 50 cents. How much do 4 pens cost?", "$14"),
        ("A crate holds 6 melons. How many melons are in 9 crates?\nA. 15\nB. 45\nC. 54\nD. 63", "54 melons"),
        ("What is 12 – 4?", "8"),
    ],
)
def test_the_simplest_inputs_are_solved(english, text, answer):
    result = english(text)
    assert (result["status"], result["answer_text"]) == ("solved", answer)


def test_edited_phrases_drive_the_equations(english):
    text = "There are 14 ducks on a pond. 5 ducks fly off. How many ducks are on the pond now?"
    phrases = {"numbers": ["the ducks at first", "the ducks that arrive"], "unknowns": ["the ducks on the pond now"]}
    assert [english(text)["answers"], english(text, explanations=phrases)["answers"]] == [[9], [19]]


def test_the_korean_model_does_not_call_a_name_the_answer_to_how_many():
    text = "민수는 사탕을 12개, 지아는 7개 가지고 있습니다. 두 사람의 사탕은 모두 몇 개입니까?"
    result = pipeline("math-explain", model=eptx.pretrained("nept-small-ko"))(text)
    assert result["status"] != "solved" or result["answers"] == [19]


def test_other_scripts_are_redirected(english):
    korean, greek = english([KOREAN, "Η Μαρία έχει 5 μήλα και τρώει 2. Πόσα μένουν;"])
    assert "nept-small-ko" in korean["message"] and "neither" in greek["message"]
    assert [each["value"] for each in korean["numbers"]] == [14, 9]


def test_a_korean_answer_has_no_particle():
    assert pipeline("math-explain", model=eptx.pretrained("nept-small-ko"))(KOREAN)["answers"] == ["아린"]


def test_a_wheel_solves_offline_outside_the_checkout(tmp_path):
    done = run_python("-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site", ROOT)
    assert done.returncode == 0, done.stderr
    env = {"PYTHONPATH": str(tmp_path / "site"), "HF_HUB_OFFLINE": "1"}
    script = "import sys, eptx.cli; assert 'site' in eptx.__file__; "
    script += "eptx.cli.main(sys.argv[1:]); assert 'datasets' not in sys.modules"
    done = run_python("-c", script, "solve", README_PROBLEM, "--json", env=env, cwd=tmp_path)
    assert json.loads(done.stdout)["answers"] == [35], done.stderr
    for name in (
        "data/numeric/dev.jsonl",
        "evaluation/report.html",
        "metrics/correctness/README.md",
        "checkpoints/nept-small-ko/modeling_nept.py",
    ):
        assert (tmp_path / "site/eptx" / name).is_file()


def test_the_larger_and_the_smaller_are_told_apart(english):
    texts = [README_PROBLEM.replace("larger", word) for word in ("larger", "greater number", "smaller")]
    assert [each["answers"] for each in english(texts)] == [[35], [35], [20]]
