import datetime
import json
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from eptx.worksheets.reading import open_sheet
from eptx.worksheets.sheet import Column, ReadOptions, SheetError
from eptx.worksheets.writing import write_results

A, B = "What is 5 plus 3?", "What is 6 times 7?"
PAGE = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def book(*rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def edit(path, old, new, part=PAGE):
    """For what a spreadsheet stores and openpyxl can't."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts[part] = parts.get(part, "").replace("<v></v>", "<v />")
    assert old in parts[part]
    parts[part] = parts[part].replace(old, new, 1)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def rows(path, **options):
    return [(row.text, row.expected) for row in open_sheet(path, ReadOptions(**options))[0].rows()]


def write_back(path, answers):
    sheet, _ = open_sheet(path, ReadOptions())
    column = Column("ours", lambda row, result: result, width=33)
    losses = write_results(path.with_name("out.xlsx"), sheet, [column], zip(sheet.rows(), answers, strict=True))
    return openpyxl.load_workbook(path.with_name("out.xlsx")), losses


def test_the_sheet_with_problems_is_found(path):
    workbook = book(["Notes"])
    sums = workbook.create_sheet("Sums")
    for row in (["Week 3"], [], ["No", "Question"], [1, A], [], [2, B]):
        sums.append(row)
    workbook.save(path)
    assert rows(path) == [(A, None), (B, None)]
    workbook.copy_worksheet(sums)
    workbook.save(path)
    with pytest.raises(SheetError, match="--sheet"):
        rows(path)
    assert rows(path, sheet="Sums") == [(A, None), (B, None)]


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [(0.07, "0%", "7%"), (25, '0"%"', 25), (datetime.time(3, 55), "h:mm", "3:55"), ("=6*7", "0", None)],
)
def test_an_answer_is_what_its_cell_shows(path, value, style, shown):
    workbook = book(["question", "answer"], [A, value])
    workbook.active["B2"].number_format = style
    workbook.save(path)
    assert rows(path) == [(A, shown)]


def test_a_problem_is_what_its_cell_shows(path):
    power = CellRichText("What is 3", TextBlock(InlineFont(vertAlign="superscript"), "2"), "?")
    book(["question"], ["Add 5._x000D_\nThen 3."], [power]).save(path)
    assert rows(path) == [("Add 5.\r\nThen 3.", None), ("What is 3²?", None)]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [('="What is "&B2', "no stored value"), ("#DIV/0!", "error"), (datetime.date(2024, 3, 4), "date")],
)
def test_a_cell_that_is_no_problem_is_named(path, cell, cause):
    book(["question"], [cell]).save(path)
    with pytest.raises(SheetError, match=f"cell A2 .*{cause}"):
        rows(path)


def test_formulas_are_read_by_their_values_and_keep_them(path):
    book(["question", "answer"], ["=C1", "=5+3"], ["=C2"]).save(path)
    edit(path, "><f>C1</f><v />", ' t="str"><f>C1</f><v>Is 5 &lt; 8?</v>')
    edit(path, "<f>5+3</f><v />", "<f>5+3</f><v>8</v>")
    edit(path, "><f>C2</f><v />", ' t="str"><f>C2</f><v></v>')
    assert rows(path) == [("Is 5 < 8?", 8)]
    assert write_back(path, [1])[0].active["B2"].value == "=5+3"
    assert rows(path.with_name("out.xlsx")) == [("Is 5 < 8?", 8)]


def test_a_far_formatted_cell_costs_nothing(path):
    workbook = book(["question"], [A])
    workbook.active["XFD1048576"].font = Font(bold=True)
    workbook.save(path)
    assert write_back(path, [8])[0].active["B2"].value == 8


@pytest.mark.parametrize(
    ("addition", "times", "cause"),
    [
        ('<mergeCells><mergeCell ref="C3:XFD1048576"/></mergeCells>', 1, "2,000,000 cells"),
        (" ", 50_000_000, "bytes when unpacked"),
        ("<", 1, "damaged"),
    ],
)
def test_a_small_file_that_hides_a_fault(path, addition, times, cause):
    book(["question"], [A]).save(path)
    edit(path, "</sheetData>", "</sheetData>" + addition * times)
    with pytest.raises(SheetError, match=cause):
        rows(path)


def test_damaged_compression(path):
    book(["question"], [A]).save(path)
    content = path.read_bytes()
    start = content.index(PAGE.encode()) + len(PAGE)
    path.write_bytes(content[:start] + b"\xff" * 20 + content[start + 20 :])
    with pytest.raises(SheetError, match="damaged"):
        rows(path)


def test_a_workbook_comes_back_whole(path):
    workbook = book(["Week 3"], ["question", "answer"], [A, 0.25], [], [B, 42, "a note"])
    page = workbook.active
    page.title, page.freeze_panes = "Sums", "A3"
    page["A2"].font, page["B3"].number_format = Font(bold=True), "0%"
    page.merge_cells("A1:H1")
    page.column_dimensions["A"].width = 70
    page.column_dimensions.group("C", "F", hidden=True)
    workbook.create_sheet("Pupils").append(["Ana", 9])
    workbook.save(path)
    written, losses = write_back(path, [8, "=1+1"])
    page = written["Sums"]
    assert written.sheetnames == ["Sums", "Pupils"] and written["Pupils"]["B1"].value == 9 and not losses
    assert [cell.value for cell in page["D"]] == [None, "ours", 8, None, "=1+1"] and page["D5"].data_type == "s"
    assert (page["C5"].value, page["B3"].value, page["B3"].number_format) == ("a note", 0.25, "0%")
    assert page["A2"].font.b and page.freeze_panes == "A3" and "A1:H1" in page.merged_cells
    columns = page.column_dimensions
    assert [(each.min, each.max, each.hidden) for each in columns.values()] == [
        (1, 1, False),
        (3, 3, True),
        (4, 4, False),
        (5, 6, True),
    ]
    assert (columns["A"].width, columns["D"].width) == (70, 33)


def test_what_a_copy_lacks_is_named(path):
    book(["question"], [A]).save(path)
    edit(path, "", "<xdr:sp>", part="xl/drawings/drawing1.xml")
    assert write_back(path, [8])[1] == ["shapes and text boxes"]


def test_numbers_are_numbers_unless_that_would_change_them(tmp_path):
    (tmp_path / "a.csv").write_text(f"question,a,b,c,d\n{A},42,4.50,007,12345678901234567\n")
    page = write_back(tmp_path / "a.csv", [2**70])[0].active
    assert [cell.value for cell in page[2]] == [A, 42, 4.5, "007", "12345678901234567", str(2**70)]
    assert page["C2"].number_format == "0.00"


def test_a_cell_too_long_for_a_workbook_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"text": A, "note": "a" * 40_000}]))
    with pytest.raises(SheetError, match="row 2 of the output workbook has more than 32,767"):
        write_back(tmp_path / "a.json", [8])
    assert not (tmp_path / "out.xlsx").exists()
