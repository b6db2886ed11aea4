"""Writing xlsx workbooks: a new one, or the user's own with our columns added."""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import to_excel

from .limits import MAX_COLUMNS, check_limit
from .sheet import Answered, Column, Sheet
from .workbooks import Page

_EXACT_DIGITS = 15  # a spreadsheet rounds longer numbers
_NUMERAL = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(\d+))?", re.ASCII)  # not 007, which is a name
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA_CELL = re.compile(r'<c r="(\w+)"([^>]*)>(<f\b[^>]*/>|<f\b[^>]*>[^<]*</f>)<v(?: ?/>|></v>)')


def _fill(cell: Any, value: Any) -> Any:
    """Text stays text, even after "=", and so does a number that a spreadsheet can't hold."""
    is_too_long = isinstance(value, int) and abs(value) >= 10**_EXACT_DIGITS
    if is_too_long or (isinstance(value, float) and not math.isfinite(value)):
        value = str(value)
    if not isinstance(value, str):
        cell.value = value
    elif value:
        cell.value = _CONTROL.sub(lambda match: f"_x{ord(match[0]):04X}_", value.encode(errors="replace").decode())
        cell.data_type = "s"
    return cell


def _new_cell(worksheet: Any, value: Any, reads_numerals: bool) -> Any:
    cell = WriteOnlyCell(worksheet)
    numeral = reads_numerals and isinstance(value, str) and _NUMERAL.fullmatch(value)
    if not numeral or sum(map(str.isdigit, value)) > _EXACT_DIGITS:
        return _fill(cell, value)
    if numeral[1]:
        cell.number_format = "0." + "0" * len(numeral[1])  # 4.50 keeps its zero
    return _fill(cell, float(value) if numeral[1] else int(value))


def write_new_workbook(path: Path, sheet: Sheet, columns: Sequence[Column], grid: Iterable[Sequence[Any]]) -> None:
    workbook = Workbook(write_only=True)
    worksheet = workbook.create_sheet("Problems")
    for index, column in enumerate(columns, start=len(sheet.header) + 1):
        worksheet.column_dimensions[get_column_letter(index)].width = column.width
    for cells in grid:
        worksheet.append([_new_cell(worksheet, cell, not sheet.is_typed) for cell in cells])
    workbook.save(path)


def _first_free_column(worksheet: Any, sheet: Sheet) -> int:
    """Past the table, and past the merged cells in its rows, which can't be written to."""
    last = len(sheet.header)
    for merged in worksheet.merged_cells.ranges:
        if merged.max_row >= sheet.header_row:
            last = max(last, merged.max_col)
    return last + 1


def _show_column(worksheet: Any, index: int, width: int) -> None:
    """One entry may describe a run of columns, and entries must not overlap: so the run is cut around this one."""
    dimensions = worksheet.column_dimensions
    for letter, run in list(dimensions.items()):
        first = column_index_from_string(letter)
        last = run.max or first
        if first <= index < last:
            rest = copy(run)
            rest.index, rest.min, rest.max = get_column_letter(index + 1), index + 1, last
            dimensions[rest.index] = rest
        if first < index <= last:
            run.max = index - 1
    own = dimensions[get_column_letter(index)]
    own.min, own.max, own.width, own.hidden = index, index, width, False


def _with_values(xml: str, computed: dict[str, Any], epoch: Any) -> str:
    """openpyxl saves formulas without their values, which previews and other programs then show as empty."""

    def restore(match: re.Match[str]) -> str:
        coordinate, attributes, formula = match.groups()
        last = computed[coordinate]
        kind, value = last.data_type, last.value
        if value is None and kind != "str":
            return match[0]
        if kind == "d":
            kind, value = "n", to_excel(value, epoch)
        elif kind == "b":
            value = int(value)
        elif kind in ("s", "str"):
            kind, value = "str", value or ""
        return f'<c r="{coordinate}"{attributes} t="{kind}">{formula}<v>{escape(str(value))}</v>'

    return _FORMULA_CELL.sub(restore, xml)


def _save(path: Path, page: Page) -> None:
    saved = io.BytesIO()
    page.workbook.save(saved)
    computed = {each.path.lstrip("/"): page.computed[each.title] for each in page.workbook.worksheets}
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            content = source.read(name)
            if computed.get(name):
                content = _with_values(content.decode(), computed[name], page.workbook.epoch).encode()
            archive.writestr(name, content)


def extend_workbook(path: Path, sheet: Sheet, page: Page, columns: Sequence[Column], answered: Answered) -> None:
    worksheet = page.workbook[page.title]
    first = _first_free_column(worksheet, sheet)
    check_limit(first + len(columns) - 1, MAX_COLUMNS, "columns", "the output workbook")
    last_named = max(index for index, name in enumerate(sheet.header, start=1) if name)
    model = worksheet.cell(sheet.header_row, last_named)
    for index, column in enumerate(columns, start=first):
        heading = _fill(worksheet.cell(sheet.header_row, index), column.name)
        for style in ("font", "fill", "border", "alignment"):
            setattr(heading, style, copy(getattr(model, style)))
        _show_column(worksheet, index, column.width)
    for row, added in answered:
        for index, value in enumerate(added, start=first):
            cell = _fill(worksheet.cell(row.number, index), value)
            cell.number_format = "General"  # an empty cell may have been formatted as a date or a percentage
    _save(path, page)
