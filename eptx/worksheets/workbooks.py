"""Reading xlsx workbooks."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_PROBLEMS, MAX_ROWS, check_limit
from .sheet import ANSWER_COLUMNS, ReadOptions, Row, Sheet, SheetError, find_columns, text_column
from .tables import HEADER_WITHIN, filled, find_header, table_sheet

Cells = dict[int, dict[int, Any]]  # the filled cells, by row and then column
_CELL = re.compile(rb"<(?:\w+:)?c[ >]")
_VALUE_ROW = re.compile(rb"</(?:\w+:)?(?:v|is)></(?:\w+:)?c></(?:\w+:)?row>")
_RANGE = re.compile(rb"<(?:\w+:)?(?:mergeCell|hyperlink) [^>]*?\bref=\"([A-Z\d]+:[A-Z\d]+)\"")
_SHAPE = re.compile(rb"<xdr:(?:sp|cxnSp)[ >]")
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True)
class Page:
    """One sheet of a workbook, with all that is needed to write the workbook back."""

    workbook: Any
    title: str
    computed: dict[str, dict[str, Any]]  # the formulas' last values as cells, by sheet and coordinate
    losses: list[str]  # what the file has and `workbook` lacks


def stored_cells(worksheet: Any) -> list[Any]:
    """openpyxl's own iterators create every cell up to the farthest one that was ever formatted."""
    return [cell for _, cell in sorted(worksheet._cells.items())]


def _inspect(path: Path) -> list[str]:
    """Enforces the limits before openpyxl builds anything, and names what it will drop without a warning."""
    cells, losses = 0, []
    with zipfile.ZipFile(path) as archive:
        check_limit(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes when unpacked")
        for name in archive.namelist():
            content = archive.read(name) if name.endswith(".xml") else b""
            check_limit(len(_VALUE_ROW.findall(content)) - HEADER_WITHIN, MAX_PROBLEMS, "filled rows", "a sheet")
            cells += len(_CELL.findall(content))
            for reference in _RANGE.findall(content):  # openpyxl makes each cell of a merged or linked range
                left, top, right, bottom = range_boundaries(reference.decode())
                cells += ((right or MAX_COLUMNS) - (left or 1) + 1) * ((bottom or MAX_ROWS) - (top or 1) + 1)
            check_limit(cells, MAX_CELLS, "cells")
            if _SHAPE.search(content):
                losses.append("shapes and text boxes")
            if name.endswith("vbaProject.bin"):
                losses.append("macros")
    return losses


def _load(path: Path) -> Page:
    with path.open("rb") as file, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            losses = _inspect(path)
            workbook = openpyxl.load_workbook(file, rich_text=True)
            formulas = [cell for page in workbook.worksheets for cell in stored_cells(page) if cell.data_type == "f"]
            values = openpyxl.load_workbook(file, data_only=True) if formulas else workbook
        except SheetError:
            raise
        except Exception as error:  # damage surfaces as any error of zipfile, zlib, the XML parser or openpyxl
            raise SheetError(f"it is not an xlsx workbook, or it is damaged or has a password ({error})") from None
    if not workbook.worksheets:
        raise SheetError("it has no sheet of cells")
    computed: dict[str, dict[str, Any]] = {page.title: {} for page in workbook.worksheets}
    for cell in formulas:
        computed[cell.parent.title][cell.coordinate] = values[cell.parent.title][cell.coordinate]
    losses += [str(each.message) for each in caught if re.search("removed|lost|dropped", str(each.message))]
    return Page(workbook, "", computed, list(dict.fromkeys(losses)))


def _is_uncomputed(cell: Any) -> bool:
    return cell.data_type == "f"


def _filled_cells(worksheet: Any, computed: dict[str, Any]) -> Cells:
    """A formula gives way to its last value, if it ever had one."""
    cells: Cells = {}
    for cell in stored_cells(worksheet):
        if cell.data_type == "f":
            last = computed[cell.coordinate]
            if last.value is not None or last.data_type == "str":  # the type alone stands for ""
                cell = last
        if filled([cell.value]):
            cells.setdefault(cell.row, {})[cell.column] = cell
    return cells


def _run_text(run: str | TextBlock) -> str:
    if isinstance(run, TextBlock) and run.font.vertAlign == "superscript":
        return str(run).translate(_RAISED)  # or 3² would be 32
    return str(run)


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, CellRichText):
        value = "".join(map(_run_text, value))
    if _is_uncomputed(cell):
        value = getattr(value, "text", value)  # an array formula is an object
    # Excel stores a carriage return as _x000D_.
    return unescape(value) if isinstance(value, str) else value


def _grid(cells: Cells) -> Iterator[tuple[int, Sequence[Any]]]:
    for number, row in cells.items():
        values: list[Any] = [None] * max(row)
        for column, cell in row.items():
            values[column - 1] = _value(cell)
        yield number, values


def _shown_answer(cell: Any) -> Any:
    """The answer as its writer sees it: 25% is stored as 0.25."""
    if cell is None or _is_uncomputed(cell) or cell.data_type == "e":
        return None
    if cell.data_type == "n" and "%" in _FORMAT_LITERAL.sub("", cell.number_format):
        return f"{cell.value * 100:.12g}%"
    if isinstance(cell.value, datetime.time):
        return f"{cell.value.hour}:{cell.value:%M:%S}".removesuffix(":00")
    return _value(cell)


def _check_problem(cell: Any) -> None:
    if _is_uncomputed(cell):
        raise SheetError(
            f"cell {cell.coordinate} is a formula with no stored value: open the workbook in a spreadsheet and save it"
        )
    if cell.data_type in ("e", "d"):
        kind = "the error" if cell.data_type == "e" else "the date or time"
        raise SheetError(f"cell {cell.coordinate} holds {kind} {cell.value} in place of a problem: type it as text")


def _choose_page(pages: dict[str, Cells], options: ReadOptions) -> str:
    if options.sheet:
        if options.sheet not in pages:
            raise SheetError(f"it has no sheet {options.sheet!r}, only {', '.join(map(repr, pages))}")
        return options.sheet
    fitting = [title for title, cells in pages.items() if find_header(partial(_grid, cells), options).problem_columns]
    if len(fitting) > 1:
        raise SheetError(f"the sheets {' and '.join(map(repr, fitting))} each hold problems: name one with --sheet")
    return next(iter(fitting or pages))


def read_workbook(path: Path, options: ReadOptions) -> Sheet:
    page = _load(path)
    pages = {each.title: _filled_cells(each, page.computed[each.title]) for each in page.workbook.worksheets}
    title = _choose_page(pages, options)
    cells, grid = pages[title], partial(_grid, pages[title])
    header = find_header(grid, options)
    # A note beside the table is a column without a name.
    width = max((max(row) for number, row in cells.items() if number >= header.number), default=0)
    header = replace(header, cells=[*header.cells, *[None] * (width - len(header.cells))])
    sheet = table_sheet(grid, header, options)
    answers = find_columns(sheet.header, ANSWER_COLUMNS)
    if not sheet.header:
        return sheet
    column = text_column(sheet.header, options, title)

    def rows() -> Iterator[Row]:
        for row in sheet.rows():
            if row.text:
                _check_problem(cells[row.number][column + 1])
            yield replace(row, expected=_shown_answer(cells[row.number].get(answers[0] + 1))) if answers else row

    return replace(sheet, rows=rows, page=replace(page, title=title))
