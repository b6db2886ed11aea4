"""JSON and JSON Lines files, of objects or of bare strings."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .limits import MAX_BYTES, MAX_PROBLEMS, check_limit
from .sheet import ANSWER_COLUMNS, WORK_COLUMNS, ReadOptions, Row, Sheet, SheetError, find_columns, text_column, work_in
from .text_files import read_lines

Records = Callable[[], Iterator[tuple[str, Any]]]  # each with where it stands


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise SheetError(f"line {first_line + error.lineno - 1} is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError) as error:
        raise SheetError(f"line {first_line} is not valid JSON: {error}") from None


def _row(where: str, record: Any, options: ReadOptions) -> Row:
    if isinstance(record, str):
        return Row(record, {"text": record})
    if not isinstance(record, dict):
        raise SheetError(f"{where} is neither an object nor a string")
    values = list(record.values())
    text = values[text_column(list(record), options, where)]
    if not isinstance(text, str | None):
        raise SheetError(f"{where}: the problem is {type(text).__name__}, not a string")
    expected = next((values[index] for index in find_columns(record, ANSWER_COLUMNS)), None)
    return Row(text or "", record, expected, work=work_in(values, find_columns(record, WORK_COLUMNS)))


def _sheet(records: Records, options: ReadOptions) -> Sheet:
    def rows() -> Iterator[Row]:
        for count, (where, record) in enumerate(records(), start=1):
            check_limit(count, MAX_PROBLEMS, "problems")
            yield _row(where, record, options)

    header = list(dict.fromkeys(name for row in rows() for name in row.cells))
    return Sheet(header, rows, bool(find_columns(header, ANSWER_COLUMNS)))


def read_json_lines(path: Path, options: ReadOptions) -> Sheet:
    def records() -> Iterator[tuple[str, Any]]:
        for number, line in enumerate(read_lines(path, options.encoding), start=1):
            if line.strip() == "[":
                raise SheetError("it is a JSON list, not JSON Lines: give --format json")
            if line.strip():
                yield f"line {number}", _parse(line.strip(), number)

    return _sheet(records, options)


def read_json(path: Path, options: ReadOptions) -> Sheet:
    """A list, an object that holds one list, a single problem, or JSON Lines under the other name."""
    text = "".join(read_lines(path, options.encoding, longest=MAX_BYTES))
    try:
        document = _parse(text, 1)
    except SheetError as error:
        if "Extra data" in str(error):
            return read_json_lines(path, options)
        raise
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        is_problem = any(
            isinstance(list(document.values())[i], str) for i in find_columns(document, options.text_columns)
        )
        document = lists[0] if len(lists) == 1 and not is_problem else document
    items = document if isinstance(document, list) else [document]
    check_limit(len(items), MAX_PROBLEMS, "problems")
    return _sheet(lambda: ((f"item {number}", each) for number, each in enumerate(items, start=1)), options)
