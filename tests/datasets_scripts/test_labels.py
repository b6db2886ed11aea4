import json

import pytest
from support import LABELS, STEPWISE, write_lines

from eptx.algebra.infix import slot_name, to_infix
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


def test_a_place_in_line_is_a_number_but_a_name_is_not():
    assert equations(text="앞에서 2번째, 뒤에서 열셋째", equations=["x = 2 + 13 - 1"]) == ["X0 = N0 + N1 - 1"]
    assert equations(text="Al is 17th of 40", equations=["x = 40 - 17"]) == ["X0 = N1 - N0"]
    assert equations(text="첫째 날 8쪽, 둘째 날 6쪽. 평균은?", equations=["x = (8 + 6) / 2"]) == ["X0 = (N1 + N3) / 2"]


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


def equations_of(problem):
    return [to_infix(each, slot_name) for each in problem.system.equations]


def test_named_steps_and_units_survive_a_row():
    problem = Problem.from_row(parse_label(STEPWISE).to_row())
    assert (equations_of(problem), problem.units) == (["X0 = N0 * N1 - N2"], ("eggs",))
    assert [each.name for each in problem.system.nodes()] == ["the eggs Mia packs", None, None]


def test_a_repeated_value_goes_with_the_number_beside_it():
    text = "Bo buys 3 pens at $7 each, after Al bought 3 caps at $5 each. What did they pay?"
    label = {"text": text, "let": {"a": "3 * 5", "b": "3 * 7"}, "equations": ["x = a + b"]}
    assert equations_of(parse_label(label)) == ["X0 = N2 * N3 + N0 * N1"]


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ({"a": "b + 1", "b": "a + 1"}, "depends on itself"),
        ({"a": "6", "b": "8"}, "no equation uses"),
        ({"a": "s0 + s0", **{f"s{i}": f"s{i + 1} + s{i + 1}" for i in range(40)}, "s40": "6"}, "operands"),
    ],
)
def test_bad_steps_are_named(steps, fault):
    with pytest.raises(LabelError, match=fault):
        parse_label(STEPWISE | {"let": steps})


@pytest.mark.parametrize(
    ("text", "equation", "values"),
    [
        ("A pen costs 3 dollars and 50 cents. What do 4 cost?", "x = (3 + 50 / 100) * 4", ["3", "50", "4"]),
        ("A car costs $24k. How many thousands do 3 cost?", "x = 24 * 3", ["24", "3"]),
        ("Al works from 9 am to 11 am. How many hours is that?", "x = 11 - 9", ["9", "11"]),
        ("It starts at 10:35 and lasts 20 minutes. How many minutes past is it then?", "x = 35 + 20", ["35", "20"]),
    ],
)
def test_a_label_that_names_the_parts_of_a_number_opens_whole(text, equation, values):
    phrases = {value: f"the phrase for {value}" for value in values}
    label = {"text": text, "equations": [equation], "explanations": phrases | {"x": "the answer"}}
    problem = Problem.from_row(parse_label(label).to_row())
    told = zip(problem.quantities, problem.explanations[0].numbers, strict=True)
    assert {str(each.value): phrase for each, phrase in told if phrase} == phrases
    assert problem.aligned


@pytest.mark.parametrize(
    ("worked", "equations"),
    [
        ("She keeps 80/2 = <<80/2=40>>40.\nShe eats 40*.2=<<40*.2=8>>8.\n#### 8", ["X0 = N0 * N1 * (N2 / 100)"]),
        ("She keeps 80 nuts / 2 = 40 nuts.\nSo she eats 20% x 40 = 8\n#### 8", ["X0 = N2 / 100 * (N0 * N1)"]),
        ("She eats a fifth of forty.\n#### 8", None),
        (8, None),
    ],
)
def test_a_question_and_its_answer_are_a_label(worked, equations):
    problem = parse_label({"question": "Jo has 80 nuts, keeps half and eats 20% of those. How many?", "answer": worked})
    assert (problem.roots, problem.asked) == ((("8",),), (0,))
    assert (problem.system and equations_of(problem)) == equations
