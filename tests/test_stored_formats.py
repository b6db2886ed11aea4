"""`stored/` holds a tiny model as the first release saved it, and the results that release gave with it."""

import json
from pathlib import Path

import pytest
from transformers import AutoConfig, pipeline

STORED = Path(__file__).parent / "stored"


def assert_answers_as_before(solve):
    for text, before in json.loads((STORED / "format-1-results.json").read_bytes()).items():
        now = solve(text)
        assert now["confidence"] == pytest.approx(before.pop("confidence"), abs=2e-3)
        # Phrases have since gained the text's capitals.
        assert json.dumps({key: now[key] for key in before}).lower() == json.dumps(before).lower()


def test_a_format_1_folder_answers_as_it_did_and_saves_as_format_2(tmp_path):
    solve = pipeline("math-explain", model=str(STORED / "format-1"))
    assert_answers_as_before(solve)
    solve.save_pretrained(tmp_path)
    config = AutoConfig.from_pretrained(tmp_path)
    assert (config.format_version, config.operators) == (2, "END + - * / ^ = VAR TAR arg ord find")
    assert config.decline_reasons[::4] == ["no question", "not mathematics"]
    assert_answers_as_before(pipeline("math-explain", model=str(tmp_path)))
