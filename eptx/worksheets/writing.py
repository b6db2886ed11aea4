"""Writes the user's rows back with our columns added."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..answering.results import Result, format_answers
from .files import check_destination, replacing
from .marking import agrees
from .reading import format_of
from .sheet import Row, Sheet, plain

FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl")
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.,/; %-]*$))")
Solved = Iterable[tuple[Row, Result]]


def check_output(path: Path, source: Path) -> None:
    check_destination(path, source)
    if format_of(path) not in FORMATS:
        raise ValueError(f"the output's name must end in one of .{', .'.join(FORMATS)}")


def _added_names(sheet: Sheet) -> list[str]:
    names = []
    for name in ["answer", "status", "equations", "explanations", "message", *["check"] * sheet.has_answers]:
        while plain(name) in map(plain, sheet.header):
            name = f"eptx_{name}"
        names.append(name)
    return names


def _added_cells(sheet: Sheet, row: Row, result: Result) -> list[Any]:
    answers = result["answers"]
    meanings = [f"{each['text']}: {each['explanation']}" for each in result["numbers"] if each["explanation"]]
    meanings += [f"{each['name']}: {each['explanation']}" for each in result["unknowns"]]
    check = {True: "agrees", False: "disagrees", None: ""}[agrees(result, row.expected)]
    return [
        answers[0] if len(answers) == 1 else format_answers(answers, "; "),
        result["status"],
        "; ".join(result["equations"]),
        "; ".join(meanings),
        result["message"] or "",
        *[check] * sheet.has_answers,
    ]


def _grid(sheet: Sheet, solved: Solved) -> Iterator[Sequence[Any]]:
    yield from sheet.preamble
    yield sheet.header + _added_names(sheet)
    for row, result in solved:
        cells = list(map(row.cells.get, sheet.header)) if isinstance(row.cells, dict) else row.cells
        flat = [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells]
        yield flat + _added_cells(sheet, row, result)


def _write_delimited(path: Path, grid: Iterable[Sequence[Any]], delimiter: str) -> None:
    # The byte-order mark tells Excel that the file is UTF-8, and the apostrophe that a cell is no formula.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells] for cells in grid
        )


def _write_workbook(path: Path, grid: Iterable[Sequence[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell

    workbook = Workbook(write_only=True)
    page = workbook.create_sheet("Problems")

    def as_text(text: str) -> Cell:
        cell = Cell(
            page, 1, 1, ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", text.encode(errors="replace").decode())
        )
        cell.data_type = "s"
        return cell

    for cells in grid:
        page.append([as_text(cell) if isinstance(cell, str) and cell else cell for cell in cells])
    workbook.save(path)


def _write_json(path: Path, sheet: Sheet, solved: Solved, as_lines: bool) -> None:
    # Columns without a name of their own get one, so that no cell is lost.
    keys = [
        name if name and sheet.header.count(name) == 1 else f"{name or 'column'} {n}"
        for n, name in enumerate(sheet.header, 1)
    ]
    added = _added_names(sheet)
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for index, (row, result) in enumerate(solved):
            record = row.cells if isinstance(row.cells, dict) else dict(zip(keys, row.cells, strict=True))
            record = record | dict(zip(added, _added_cells(sheet, row, result), strict=True))
            line = json.dumps(record, ensure_ascii=False, default=str)
            file.write(f"{line}\n" if as_lines else f"{',' if index else '['}\n{line}")
        file.write("" if as_lines else "\n]\n")


def write_results(path: Path, sheet: Sheet, solved: Solved) -> None:
    kind = format_of(path)
    with replacing(path) as scratch:
        if kind == "xlsx":
            _write_workbook(scratch, _grid(sheet, solved))
        elif kind in ("csv", "tsv"):
            _write_delimited(
                scratch, _grid(sheet, solved), "\t" if kind == "tsv" else sheet.delimiter.replace("\t", ",")
            )
        else:
            _write_json(scratch, sheet, solved, kind == "jsonl")
