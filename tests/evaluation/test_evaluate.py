import json

import pytest
from support import LABELS, write_lines

from eptx.cli import main
from eptx.datasets_scripts.labels import parse_label
from eptx.evaluation.analysis import analyse


def test_figures_predictions_and_report(trained_folder, tmp_path, capsys):
    mislabelled = [
        LABELS[1] | {"id": "<script>1</script>", "equations": ["x = 6 + 8"], "solution": {"x": "14"}},
        LABELS[3] | {"query": {"ord": "1"}, "answer": "Ana"},
    ]
    labels = write_lines(tmp_path / "mine.jsonl", LABELS + mislabelled)
    output, report = tmp_path / "out.json", tmp_path / "report.html"
    arguments = ["--model", trained_folder, "--dataset", labels, "--output", output, "--report", report]
    assert main(["evaluate", *map(str, arguments)]) == 0

    analysis = json.loads(output.read_text())
    assert [each["correct"] for each in analysis["problems"]] == [True] * 4 + [False] * 2
    assert analysis["problems"][0]["prediction"]["answers"] == [7]
    figures = analysis["figures"]
    assert (figures["rouge_l"], figures["sufficiency"], figures["gold_explanations"], figures["bleurt"]) == (
        100,
        0,
        75,
        None,
    )
    assert analysis["noun_errors"] == {"candidate selection": 0, "expression assignment": 0, "query interpretation": 1}
    assert analysis["by_candidates"] == [{"size": 2, "problems": 2, "errors": 1}]
    assert "66.67" in capsys.readouterr().out
    page = report.read_text(encoding="utf-8")
    assert "Wrong problems (2)" in page and "x = 6 + 8" in page and "x = 6 * 8" in page
    assert "<script" not in page and "http" not in page


@pytest.mark.parametrize("option", ["--output", "--report"])
def test_it_never_writes_over_the_labels(option, trained_folder, tmp_path, capsys):
    labels = write_lines(tmp_path / "mine.jsonl", LABELS)
    before = labels.read_bytes()
    arguments = ["--model", trained_folder, "--dataset", labels, "--output", tmp_path / "out.json", option, labels]
    assert main(["evaluate", *map(str, arguments)]) == 2
    assert "is the input file" in capsys.readouterr().err
    assert labels.read_bytes() == before


def test_a_label_that_splits_a_compound_number_is_scored(trained):
    phrases = {"3": "the dollars", "50": "the cents", "x": "the price"}
    label = {"text": "A pen costs 3 dollars and 50 cents. How many cents?", "equations": ["x = 3 * 100 + 50"]}
    analysis = analyse(trained, [parse_label(label | {"explanations": phrases})])
    assert [each["value"] for each in analysis["problems"][0]["prediction"]["numbers"]] == [3.5]
