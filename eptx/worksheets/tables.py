"""CSV, TSV and xlsx files."""

import csv
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from .sheet import ANSWER_COLUMNS, ReadOptions, Row, Sheet, SheetError, find_columns, text_column

Grid = Callable[[], Iterator[Sequence[Any]]]
_HEADER_WITHIN = 50  # rows
csv.field_size_limit(2**27)  # an overlong problem is the model's to refuse, without failing the other rows


def _is_blank(cell: Any) -> bool:
    return cell is None or not str(cell).strip()


def _filled(cells: Sequence[Any]) -> int:
    return sum(not _is_blank(cell) for cell in cells)


def _find_header(grid: Grid, options: ReadOptions) -> tuple[tuple[bool, int], int, Sequence[Any]]:
    """The row likeliest to be the header: how well it fits, its index, and its cells. A title has fewer cells."""
    rows = enumerate(islice(grid(), _HEADER_WITHIN))
    fits = [((bool(find_columns(cells, options.text_columns)), _filled(cells)), index, cells) for index, cells in rows]
    return max(fits, key=lambda each: each[0], default=((False, 0), 0, []))


def _sheet(grid: Grid, options: ReadOptions, delimiter: str | None = None) -> Sheet:
    _, start, names = _find_header(grid, options)
    header = ["" if name is None else str(name) for name in names]
    column = text_column(header, options, f"row {start + 1}")
    answers = find_columns(header, ANSWER_COLUMNS)

    def rows() -> Iterator[Row]:
        for number, found in enumerate(islice(grid(), start + 1, None), start=start + 2):
            cells = list(found)
            if not _filled(cells) or cells == list(names):
                continue
            if delimiter and _filled(cells[len(header) :]):
                if len(header) > 1:
                    raise SheetError(
                        f"row {number} has more cells than the header: put quotes around text that holds {delimiter!r}"
                    )
                cells = [delimiter.join(cells)]  # a single column needs no quotes
            cells = (cells + [None] * len(header))[: len(header)]
            yield Row(
                "" if cells[column] is None else str(cells[column]).strip(),
                cells,
                cells[answers[0]] if answers else None,
            )

    return Sheet(header, rows, bool(answers), list(islice(grid(), start)), delimiter or ",")


def _csv_grid(path: Path, encoding: str, delimiter: str, strict: bool) -> Iterator[Sequence[Any]]:
    with path.open(encoding=encoding, newline="") as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            yield from reader
        except csv.Error as error:
            raise SheetError(f"line {reader.line_num}: a quote is unclosed or out of place ({error})") from None


def read_delimited(path: Path, options: ReadOptions, delimiters: str) -> Sheet:
    """The delimiter is the one under which a header appears."""
    grid = partial(_csv_grid, path, options.encoding)
    delimiter = max(delimiters, key=lambda each: _find_header(partial(grid, each, False), options)[0])
    # Tab-separated text is seldom quoted, so a quote at the start of a cell is no fault there.
    return _sheet(partial(grid, delimiter, delimiter != "\t"), options, delimiter)


def _open_workbook(path: Path, computed: bool) -> Any:
    import openpyxl

    try:
        with path.open("rb") as file:
            return openpyxl.load_workbook(file, data_only=computed)
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise SheetError(f"it is not an xlsx workbook ({error})") from None


def read_workbook(path: Path, options: ReadOptions) -> Sheet:
    with closing(_open_workbook(path, True)) as computed, closing(_open_workbook(path, False)) as typed:
        # A formula gives its last computed value, and its own text if it never had one.
        grids = {
            page.title: [
                [text if value is None else value for value, text in zip(values, texts, strict=True)]
                for values, texts in zip(page.values, typed[page.title].values, strict=True)
            ]
            for page in computed.worksheets
        }
    if options.sheet and options.sheet not in grids:
        raise SheetError(f"it has no sheet {options.sheet!r}, only {', '.join(map(repr, grids))}")
    fitting = [name for name, grid in grids.items() if _find_header(grid.__iter__, options)[0][0]]
    if len(fitting) > 1 and not options.sheet:
        raise SheetError(f"the sheets {' and '.join(map(repr, fitting))} each hold problems: name one with --sheet")
    return _sheet(grids[options.sheet or next(iter(fitting or grids))].__iter__, options)
