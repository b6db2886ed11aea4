import csv
import json
import os
from contextlib import redirect_stderr, redirect_stdout

import openpyxl
import pytest
from support import TEXTS, run_python

from eptx.cli import main
from eptx.pipelines import MathExplainPipeline


@pytest.fixture
def solve(trained_folder):
    return lambda *arguments: main(["solve", "--model", str(trained_folder), *map(str, arguments)])


@pytest.fixture
def worksheet(tmp_path):
    (tmp_path / "in.csv").write_text(f"Week 3\nname;Question;Answer\n=1+1;{TEXTS[0]};7\nBo;{TEXTS[1]};14\nCy;;\n")
    return tmp_path / "in.csv"


def test_the_terminal_view(solve, capsys):
    assert solve(TEXTS[0]) == 0
    shown = capsys.readouterr().out
    assert all(each in shown for each in (TEXTS[0], "9  the pens Mia has", "4  (not needed)", "x = 9 - 2", "Answer: 7"))


def test_a_users_text_stays_text(solve, capsys):
    assert solve("[bold]9[/red] pens \x1b[2J?") == 0
    shown = capsys.readouterr().out
    assert "[bold]9[/red]" in shown and "\x1b" not in shown


def test_standard_input_to_json_lines(trained_folder):
    lines = "".join(json.dumps({"text": each}) + "\n" for each in (TEXTS[1], "", TEXTS[0]))
    done = run_python("-m", "eptx", "solve", "--file", "-", "--json", "--model", trained_folder, input=lines)
    assert done.returncode == 0, done.stderr
    assert [json.loads(line)["answers"] for line in done.stdout.splitlines()] == [[48], [], [7]]


def test_rows_come_back_marked(solve, worksheet, tmp_path):
    assert solve("--file", worksheet, "--output", tmp_path / "out.csv") == 0
    title, header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines(), delimiter=";")
    assert (title, header[:6]) == (["Week 3"], ["name", "Question", "Answer", "eptx_answer", "answer_text", "status"])
    assert [(row[0], row[3], row[-1]) for row in rows] == [
        ("'=1+1", "7", "agrees"),
        ("Bo", "48", "disagrees"),
        ("Cy", "", ""),
    ]


def test_a_formula_stays_text_in_a_workbook(solve, worksheet, tmp_path):
    assert solve("--file", worksheet, "--output", tmp_path / "out.xlsx") == 0
    page = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert (page["A3"].value, page["A3"].data_type, page["D3"].value) == ("=1+1", "s", 7)


def test_json_output(solve, worksheet, tmp_path):
    assert solve("--file", worksheet, "--output", tmp_path / "out.json") == 0
    assert [(each["name"], each["eptx_answer"]) for each in json.loads((tmp_path / "out.json").read_text())][:2] == [
        ("=1+1", 7),
        ("Bo", 48),
    ]


def test_the_input_is_never_overwritten(solve, worksheet, tmp_path, capsys):
    before = worksheet.read_bytes()
    (tmp_path / "link.csv").symlink_to(worksheet)
    assert solve("--file", worksheet, "--output", tmp_path / "link.csv") == 2
    assert worksheet.read_bytes() == before
    assert "is the input" in capsys.readouterr().err


def test_an_interrupted_run_leaves_the_old_output(solve, worksheet, tmp_path, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(MathExplainPipeline, "postprocess", interrupt)
    assert solve("--file", worksheet, "--output", tmp_path / "out.csv") == 130
    assert {each.name for each in tmp_path.iterdir()} == {"in.csv", "out.csv"}
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--file", "missing.csv"], "can't read missing.csv: No such file"),
        (["--file", "two\nlines.csv"], "can't read two lines.csv"),
        (["--file", "damaged.xlsx"], "damaged.xlsx: it is not an xlsx workbook"),
        (["9", "--model", "/no/such/folder"], "/no/such/folder is no folder"),
        (["9", "--device", "abacus"], "the device abacus can't be used"),
        (["9", "--device", "xla"], "the device xla can't be used"),
        (["9", "--output", "missing/out.csv"], "missing doesn't exist"),
        (["--file", "damaged.xlsx", "--work", "9"], "a column called work"),
        (["9", "--top-k", "0"], "--top-k must be at least 1"),
        (["9", "--output", "out.pdf"], "must end in one of .csv"),
    ],
)
def test_errors_are_one_line(solve, capsys, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "damaged.xlsx").write_bytes(b"PK")
    assert solve(*arguments) == 2
    shown = capsys.readouterr()
    [line] = shown.err.splitlines()
    assert not shown.out and line.startswith("eptx: error: ") and cause in line


@pytest.mark.parametrize("options", [["--json", "--output", "out.csv"], ["--json"], []])
def test_a_reader_may_leave_early(solve, worksheet, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as out, open(os.dup(writer), "w") as err, redirect_stdout(out), redirect_stderr(err):
        assert solve("--file", worksheet, *options) == 0
    if "--output" in options:
        assert len((tmp_path / "out.csv").read_text("utf-8").splitlines()) == 5


def test_without_a_model_each_row_goes_to_the_one_for_its_script(tmp_path, capsys):
    korean = "민수는 사탕을 12개, 지아는 7개 가지고 있습니다. 사탕이 더 많은 사람은 누구입니까?"
    (tmp_path / "in.txt").write_text(f"{korean}\nA box holds 6 eggs. How many eggs are in 7 boxes?", encoding="utf-8")
    assert main(["solve", "--file", str(tmp_path / "in.txt"), "--json"]) == 0
    assert [json.loads(line)["answers"] for line in capsys.readouterr().out.splitlines()] == [["민수"], [42]]


def test_the_answer_leads_and_the_steps_come_before_the_meanings(solve, capsys):
    assert solve(TEXTS[0], "--work", "9 + 4 = 13\\n9 - 2 = 6", "--work", "so 6 pens", "--top-k", 2) == 0
    shown = capsys.readouterr().out
    order = ["Answer: 7", "Your working: slip on line 2", "9 - 2 = 7", "the pens she loses"]
    assert shown.startswith(order[0]) and sorted(order, key=shown.index) == order


def test_a_work_column_gets_feedback(solve, tmp_path):
    (tmp_path / "in.csv").write_text(
        f'Question,Work\n{TEXTS[0]},"9 pens\n9 - 2 = 6"\n{TEXTS[1]},6 x 8 = 48\n{TEXTS[1]},\n'
    )
    assert solve("--file", tmp_path / "in.csv", "--output", tmp_path / "out.json") == 0
    rows = json.loads((tmp_path / "out.json").read_text())
    assert [(each["feedback"], each["feedback_line"]) for each in rows] == [
        ("slip", 2),
        ("right", ""),
        ("unfinished", ""),
    ]
    assert (rows[0]["feedback_message"], rows[0]["steps"]) == ("9 - 2 is not 6", "the pens left: 9 - 2 = 7")
