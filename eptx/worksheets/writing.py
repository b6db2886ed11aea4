"""Writes the user's rows back with our columns added."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .files import check_destination, replacing
from .limits import MAX_CELL_CHARACTERS, MAX_COLUMNS, check_limit
from .reading import format_of
from .sheet import Answered, Column, Row, Sheet

FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl")
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.,/; %-]*$))")


def check_output(path: Path, source: Path) -> None:
    check_destination(path, source)
    if format_of(path) not in FORMATS or path.suffix.lower() == ".xlsm":
        raise ValueError(f"can't write {path}: its name must end in one of .{', .'.join(FORMATS)}")


def _own_cells(sheet: Sheet, row: Row) -> list[Any]:
    cells = map(row.cells.get, sheet.header) if isinstance(row.cells, dict) else row.cells
    return [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells]


def _grid(sheet: Sheet, columns: Sequence[Column], answered: Answered) -> Iterator[Sequence[Any]]:
    yield from sheet.preamble
    yield sheet.header + [column.name for column in columns]
    for row, added in answered:
        yield _own_cells(sheet, row) + added


def _write_delimited(path: Path, grid: Iterable[Sequence[Any]], delimiter: str) -> None:
    # The byte-order mark tells Excel that the file is UTF-8, and the apostrophe that a cell is no formula.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells] for cells in grid
        )


def _write_json(path: Path, sheet: Sheet, columns: Sequence[Column], answered: Answered, as_lines: bool) -> None:
    # Columns without a name of their own get one, so that no cell is lost.
    keys = [
        name if name and sheet.header.count(name) == 1 else f"{name or 'column'} {n}"
        for n, name in enumerate(sheet.header, 1)
    ]
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for index, (row, added) in enumerate(answered):
            record = row.cells if isinstance(row.cells, dict) else dict(zip(keys, row.cells, strict=True))
            record = record | {column.name: cell for column, cell in zip(columns, added, strict=True)}
            line = json.dumps(record, ensure_ascii=False, default=str)
            file.write(f"{line}\n" if as_lines else f"{',' if index else '['}\n{line}")
        file.write("" if as_lines else "\n]\n")


def _write_workbook(path: Path, sheet: Sheet, columns: Sequence[Column], answered: Answered) -> list[str]:
    from .workbook_writing import extend_workbook, write_new_workbook

    if sheet.page:
        extend_workbook(path, sheet, sheet.page, columns, answered)
        return sheet.page.losses
    # Checked before any solving, since openpyxl would cut a long cell without a word.
    check_limit(len(sheet.header) + len(columns), MAX_COLUMNS, "columns", "the output workbook")
    for number, cells in enumerate(_grid(sheet, columns, ((row, []) for row in sheet.rows())), start=1):
        longest = max((len(str(cell)) for cell in cells), default=0)
        check_limit(longest, MAX_CELL_CHARACTERS, "characters", f"a cell in row {number} of the output workbook")
    write_new_workbook(path, sheet, columns, _grid(sheet, columns, answered))
    return []


def write_results(
    path: Path, sheet: Sheet, columns: Sequence[Column], solved: Iterable[tuple[Row, dict[str, Any]]]
) -> list[str]:
    """Returns what a workbook had that its copy lacks."""
    kind = format_of(path)
    answered = ((row, [column.cell(row, result) for column in columns]) for row, result in solved)
    with replacing(path) as scratch:
        if kind == "xlsx":
            return _write_workbook(scratch, sheet, columns, answered)
        if kind in ("csv", "tsv"):
            delimiter = "\t" if kind == "tsv" else sheet.delimiter.replace("\t", ",")
            _write_delimited(scratch, _grid(sheet, columns, answered), delimiter)
        else:
            _write_json(scratch, sheet, columns, answered, kind == "jsonl")
    return []
