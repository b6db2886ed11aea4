"""Rows of cells as a sheet: which row is the header, and which column holds the problems."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from .limits import MAX_COLUMNS, check_limit
from .sheet import ANSWER_COLUMNS, WORK_COLUMNS, ReadOptions, Row, Sheet, find_columns, text_column, work_in

Grid = Callable[[], Iterator[tuple[int, Sequence[Any]]]]  # rows with their numbers; empty ones may be left out
HEADER_WITHIN = 50  # rows
_SENTENCE_WORDS = 5  # more than a column's name has


@dataclass(frozen=True)
class Header:
    number: int
    cells: Sequence[Any]
    problem_columns: Sequence[int]

    @property
    def fit(self) -> tuple[bool, int]:
        return bool(self.problem_columns), filled(self.cells)


def filled(cells: Sequence[Any]) -> int:
    return sum(1 for cell in cells if cell is not None and str(cell).strip())


def is_like_a_problem(cell: Any) -> bool:
    text = str(cell)
    return "?" in text or len(text.split()) >= _SENTENCE_WORDS or bool(re.search(r"\d ?[-+*/x×÷] ?\d", text))


def _holds_a_problem(cells: Sequence[Any], header: Header) -> bool:
    return any(column < len(cells) and is_like_a_problem(cells[column]) for column in header.problem_columns)


def find_header(grid: Grid, options: ReadOptions) -> Header:
    """The row that names the problems' column, or else the fullest.

    A title such as "Problems" gives way to a fuller row of names. A row of data never does that, whatever it holds.
    """
    best = Header(1, [], [])
    for number, cells in islice(grid(), HEADER_WITHIN):
        row = Header(number, cells, find_columns(cells, options.text_columns))
        if not best.problem_columns:
            best = max(best, row, key=lambda each: each.fit)
        elif _holds_a_problem(cells, best):
            if any("?" in str(cell) for cell in cells):  # else it may be a subtitle
                break
        elif row.fit >= best.fit and cells != best.cells and not any(str(cell).isdigit() for cell in cells):
            best = row
    return best


def table_sheet(grid: Grid, header: Header, options: ReadOptions) -> Sheet:
    """`grid` must have no filled cell to the right of the header."""
    if not filled(header.cells):
        return Sheet([], lambda: iter(()))
    names = ["" if name is None else str(name) for name in header.cells]
    check_limit(len(names), MAX_COLUMNS, "columns")
    column = text_column(names, options, f"row {header.number}")
    answers, works = find_columns(names, ANSWER_COLUMNS), find_columns(names, WORK_COLUMNS)

    def rows() -> Iterator[Row]:
        for number, found in grid():
            if number <= header.number or not filled(found):
                continue
            cells = [*found, *[None] * (len(names) - len(found))][: len(names)]
            if cells != list(header.cells):  # printed sheets repeat their header
                text = "" if cells[column] is None else str(cells[column]).strip()
                yield Row(text, cells, cells[answers[0]] if answers else None, number, work_in(cells, works))

    preamble = [cells for _, cells in takewhile(lambda row: row[0] < header.number, grid())]
    return Sheet(names, rows, bool(answers), preamble, header_row=header.number)
