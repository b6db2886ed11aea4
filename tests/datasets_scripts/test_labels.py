import json

import pytest
from support import LABELS, write_lines

from eptx.datasets_scripts import LabelError, Problem, load_problems, read_labels
from eptx.datasets_scripts.labels import parse_label


def equations(**label):
    return parse_label(label).to_row()["equations"]


@pytest.mark.parametrize("label", LABELS)
def test_rows_keep_everything(label):
    problem = parse_label(label)
    assert Problem.from_row(problem.to_row()) == problem


def test_literals_are_tied_to_mentions():
    assert equations(text="2 3/4 kg and 3/4 kg", equations=["x = (2 + 3/4) * 1000 + 3/4"]) == ["X0 = N0 * 1000 + N1"]
    assert equations(text="5 cats and 5 dogs", equations=["x = 5 + 5"]) == ["X0 = N0 + N1"]
    assert equations(text="Share 12 among 4", equations=["x = 12/4"]) == ["X0 = N0 / N1"]
    unexplained = {"text": "2 sides of 9", "equations": ["x = 2 * 9"], "explanations": {"9": "a side", "x": "all"}}
    assert equations(**unexplained) == ["X0 = 2 * N1"]


def test_a_list_of_phrases_says_which_mention_is_meant():
    told = {"5": [None, "the dogs"], "x": "the legs"}
    assert equations(text="5 cats and 5 dogs", equations=["x = 4 * 5"], explanations=told) == ["X0 = 4 * N1"]


def test_a_korean_candidate_is_a_word_of_its_own():
    label = {"text": "무게가 무는 2kg, 파는 3kg", "candidates": ["파", "무"], "equations": ["{파} = 3", "{무} = 2"]}
    problem = parse_label(label | {"query": {"ord": "-1"}})
    assert (problem.system.candidates, problem.answer) == (((4, 5), (12, 13)), "파")


def test_every_bad_line_is_reported(tmp_path):
    path = write_lines(
        tmp_path / "mine.jsonl",
        [
            LABELS[0],
            {"text": "6, 2 and 5", "equations": ["x = 6 - 2 + 5"], "solution": {"x": 3}},
            {"text": "6", "equations": ["x = 6 +"]},
            {"text": "6", "equations": "x = 6"},
            LABELS[3] | {"answer": "Ana"},
            [1],
        ],
    )
    with pytest.raises(LabelError) as caught:
        list(read_labels(path))
    faults = str(caught.value).splitlines()
    assert [f"line {number}:" in fault for number, fault in enumerate(faults, start=2)] == [True] * 5
    assert "x = 9, but the label says 3" in faults[0]


def test_a_file_saved_on_windows_and_then_changed(tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + json.dumps(LABELS[0]).encode() + b"\r\n\r\n")
    assert len(load_problems(path)) == 1
    assert len(load_problems(write_lines(path, LABELS))) == len(LABELS)
