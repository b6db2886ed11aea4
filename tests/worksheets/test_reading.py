import json

import openpyxl
import pytest

from eptx.worksheets.reading import open_sheet
from eptx.worksheets.sheet import ReadOptions, SheetError

A, B = "Mia has 1,250 pens. How many?", "Zoë has 2 caps. What is left?"


def texts(path, **options):
    return [row.text for row in open_sheet(path, ReadOptions(**options))[0].rows()]


@pytest.mark.parametrize("saved_on_windows", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{A}\n{B}"),
        ("a.txt", f"\n{A}\n\n\n{B}\n"),
        ("a.txt", f"{A.replace('. ', '.' + chr(10))}\n\n{B.replace('2 ', '2' + chr(10))}\n"),
        ("a.csv", f'id,Question\n1,"{A}"\n,\n2,{B}\n'),
        ("a.CSV", f"Week 3, problems;;\n\nNo; PROBLEM ;Answer\n1;{A};1,5\n2;{B};\n"),
        ("a.csv", f"text\n{A}\n{B}\n"),
        ("a.csv", f'Problems\nid,text\n1,"{A}"\n2,{B}\n'),
        ("a.tsv", f"text\tnote\n{A}\n{B}\tx\n"),
        ("a.json", json.dumps([A, B])),
        ("a.json", json.dumps({"title": "t", "problems": [{"Text": A}, {"Text": B}]}, indent=1)),
        ("a.jsonl", f"{json.dumps({'question': A})}\n\n{json.dumps({'question': B})}\n"),
        ("stdin", f"{json.dumps({'text': A})}\n{json.dumps({'text': B})}\n"),
        ("stdin", f"id;text\n1;{A}\n2;{B}\n"),
        ("stdin", f"{A}\n{B}\n"),
    ],
)
def test_every_form_gives_the_same_problems(tmp_path, name, content, saved_on_windows):
    (tmp_path / name).write_bytes((f"\ufeff{content}".replace("\n", "\r\n") if saved_on_windows else content).encode())
    assert texts(tmp_path / name) == [A, B]


def test_workbooks(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    for row in (["Week 3"], [], ["No", "Question"], [1, A], [], [2, B]):
        (workbook["Sums"] if "Sums" in workbook else workbook.create_sheet("Sums")).append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == [A, B]
    workbook.copy_worksheet(workbook["Sums"])
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(SheetError, match="--sheet"):
        texts(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx", sheet="Sums") == [A, B]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"text,question\na,b\n", "--column"),
        ("a.csv", b"id,story\n1,b\n", "'story'"),
        ("a.csv", f"id,text\n1,{A}\n".encode(), "row 2 has more cells"),
        ("a.csv", b'id,text\n1,"open\n2,b\n', "quote"),
        ("a.csv", f"text\n{B}".encode("cp1252"), "--encoding"),
        ("a.txt", f"{A}\n{A}\n\nMia has\n2 pens.\nHow many?\n".encode(), "--split"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "line 2"),
        ("a.jsonl", b'{"text": 5}\n', "line 1"),
        ("a.xlsx", b"text", "not an xlsx"),
        ("a.docx", b"text", "--format"),
        ("a.txt", b"\n", "no problems"),
    ],
)
def test_the_cause_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SheetError, match=cause):
        texts(tmp_path / name)


def test_options_settle_what_is_ambiguous(tmp_path):
    (tmp_path / "a.dat").write_bytes(f"text;story\nx;{B}".encode("cp1252"))
    assert texts(tmp_path / "a.dat", column="Story", format="csv", encoding="cp1252") == [B]
