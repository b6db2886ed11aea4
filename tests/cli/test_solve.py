import csv
import json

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
    assert all(each in shown for each in (TEXTS[0], "9  the pens mia has", "4  (not needed)", "x = 9 - 2", "Answer: 7"))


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
    assert (title, header[:6]) == (["Week 3"], ["name", "Question", "Answer", "eptx_answer", "status", "equations"])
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
    def interrupt(*arguments):
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(MathExplainPipeline, "postprocess", interrupt)
    assert solve("--file", worksheet, "--output", tmp_path / "out.csv") == 130
    assert {each.name for each in tmp_path.iterdir()} == {"in.csv", "out.csv"}
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    "arguments", [["--file", "missing.csv"], ["9", "--model", "/no/such/folder"], ["9", "--device", "abacus"]]
)
def test_errors_are_one_line(solve, capsys, arguments):
    assert solve(*arguments) == 2
    shown = capsys.readouterr()
    assert not shown.out and arguments[-1] in shown.err and "Traceback" not in shown.err
