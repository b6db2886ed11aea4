"""CSV and TSV files."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from .limits import MAX_BYTES, MAX_COLUMNS, check_limit
from .sheet import ANSWER_COLUMNS, ReadOptions, Sheet, SheetError, find_columns
from .tables import Header, filled, find_header, table_sheet
from .text_files import read_lines

DELIMITERS = ",;\t|"
csv.field_size_limit(MAX_BYTES)  # our own limits say more in their messages


def _records(path: Path, encoding: str | None, delimiter: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row's cells, read leniently, and the lines that they came from."""
    source: list[str] = []

    def lines() -> Iterator[str]:
        for line in read_lines(path, encoding):
            source.append(line)
            yield line

    for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
        yield cells, source.copy()
        source.clear()


def find_delimiter(path: Path, options: ReadOptions, delimiters: str) -> tuple[str, Header]:
    """The delimiter under which a header appears, and that header."""

    def grid(delimiter: str) -> Iterator[tuple[int, list[str]]]:
        for number, (cells, _) in enumerate(_records(path, options.encoding, delimiter), start=1):
            yield number, cells[: MAX_COLUMNS + 1]

    headers = {each: find_header(partial(grid, each), options) for each in delimiters}
    return max(headers.items(), key=lambda each: each[1].fit)


def _has_sound_quotes(cells: Sequence[str], source: Sequence[str], delimiter: str) -> bool:
    if delimiter == "\t":
        # Tab-separated text is seldom quoted, so a stray quote is a fault only where it swallows what follows.
        swallowing = [cell for cell in cells if "\n" in cell or "\r" in cell]
        if not swallowing:
            return True
        if any("\t" in cell for cell in swallowing):
            return False
    try:
        list(csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _as_one_cell(source: Sequence[str], delimiter: str) -> str | None:
    """One column needs no quotes, so its row is the text as typed. None if it is quoted, or is several cells."""
    line = source[0].strip().rstrip(delimiter)
    after_a_sentence = re.search(rf"[.?]{re.escape(delimiter)}(?! )", line)
    if len(source) > 1 or line.startswith('"') or "\t" in line or after_a_sentence:
        return None
    return line


def _is_cut_short(cells: Sequence[str], header: Header) -> bool:
    """Whether a problem without quotes runs on into the next cells, where the answer or nothing should be."""
    column = header.problem_columns[0]
    if column >= len(cells) or not cells[column] or cells[column].rstrip().endswith((".", "?")):
        return False
    return any(
        cell.endswith("?") and " " in cell and (not name.strip() or find_columns([name], ANSWER_COLUMNS))
        for name, cell in zip(header.cells[column + 1 :], cells[column + 1 :], strict=False)
    )


def read_delimited(path: Path, options: ReadOptions, delimiters: str) -> Sheet:
    delimiter, header = find_delimiter(path, options, delimiters)
    width = len(header.cells)

    def checked(number: int, cells: list[str], source: list[str]) -> list[str]:
        check_limit(len(cells), MAX_COLUMNS, "columns", f"row {number}")
        if number > header.number and width == 1 and (text := _as_one_cell(source, delimiter)):
            return [text]
        if any('"' in line for line in source) and not _has_sound_quotes(cells, source, delimiter):
            raise SheetError(f'row {number}: a quote is unclosed or out of place; inside quotes, write " as ""')
        if number <= header.number:
            return cells
        advice = f"put quotes around text that holds {delimiter!r}"
        if filled(cells[width:]):
            raise SheetError(f"row {number} has more cells than the header: name every column, and {advice}")
        if _is_cut_short(cells, header):
            raise SheetError(f"row {number}'s problem runs on into the next column: {advice}")
        return cells

    def grid() -> Iterator[tuple[int, list[str]]]:
        for number, (cells, source) in enumerate(_records(path, options.encoding, delimiter), start=1):
            yield number, checked(number, cells, source)

    return replace(table_sheet(grid, header, options), delimiter=delimiter, is_typed=False)
