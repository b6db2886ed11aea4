"""Opens a file of problems by its format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from .delimited import DELIMITERS, find_delimiter, read_delimited
from .json_records import read_json, read_json_lines
from .limits import MAX_BYTES, MAX_CELL_CHARACTERS, MAX_CELLS, MAX_PROBLEMS, check_limit
from .plain_text import read_text
from .sheet import ReadOptions, Sheet, SheetError
from .tables import is_like_a_problem
from .text_files import detect_encoding, read_lines


def _read_workbook(path: Path, options: ReadOptions) -> Sheet:
    from .workbooks import read_workbook

    return read_workbook(path, options)


READERS: dict[str, Callable[[Path, ReadOptions], Sheet]] = {
    "txt": read_text,
    "csv": partial(read_delimited, delimiters=DELIMITERS),
    "tsv": partial(read_delimited, delimiters="\t"),
    "xlsx": _read_workbook,
    "json": read_json,
    "jsonl": read_json_lines,
}
_OTHER_SUFFIXES = {"ndjson": "jsonl", "text": "txt", "md": "txt", "tab": "tsv", "xlsm": "xlsx"}


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    return _OTHER_SUFFIXES.get(suffix, suffix)


def _format_by_content(path: Path, options: ReadOptions) -> str:
    """For a file with no suffix, and for .txt, which is also Excel's name for a table with tabs."""
    if not path.suffix:
        first = next(filter(None, map(str.strip, read_lines(path, options.encoding, longest=MAX_BYTES))), "")
        if first.startswith(("{", '["', "[{")) or first == "[":
            return "json" if first.startswith("[") or first == "{" else "jsonl"
    if options.split:
        return "txt"
    _, header = find_delimiter(path, options, DELIMITERS)
    names_problems, names = header.fit
    if not names_problems or any(map(is_like_a_problem, header.cells)):
        return "txt"
    # In a text file, a lone "Problems" is a heading.
    is_one_column = header.number == 1 and (not path.suffix or options.column)
    return "csv" if names > 1 or is_one_column else "txt"


def _read(path: Path, options: ReadOptions) -> Sheet:
    kind = options.format or format_of(path)
    if kind and kind not in READERS:
        raise SheetError(f".{kind} files can't be read: save it as one of {', '.join(READERS)}, or give --format")
    check_limit(path.stat().st_size, MAX_BYTES, "bytes")
    if kind != "xlsx":
        options = replace(options, encoding=options.encoding or detect_encoding(path))
    if not options.format and kind in ("", "txt"):
        kind = _format_by_content(path, options)
    return READERS[kind](path, options)


def _count(sheet: Sheet) -> int:
    count = 0
    for count, row in enumerate(sheet.rows(), start=1):
        check_limit(count, MAX_PROBLEMS, "problems")
        check_limit(count * len(sheet.header), MAX_CELLS, "cells")
        check_limit(len(row.text), MAX_CELL_CHARACTERS, "characters", f"problem {count}")
        check_limit(len(str(row.expected)), MAX_CELL_CHARACTERS, "characters", f"the answer to problem {count}")
    return count


def open_sheet(path: Path, options: ReadOptions, name: str | None = None) -> tuple[Sheet, int]:
    """The sheet and its count of problems. It is read through once, so that a fault shows before any work."""
    name = name or str(path)
    try:
        sheet = _read(path, options)
        count = _count(sheet)
    except UnicodeError:
        raise SheetError(
            f"{name} is not {options.encoding or 'UTF-8, UTF-16, cp1252 or cp949'} text: "
            "save it as UTF-8, or name its encoding with --encoding"
        ) from None
    except OSError as error:
        raise SheetError(f"can't read {name}: {error.strerror}") from None
    except (SheetError, LookupError) as error:
        raise SheetError(f"{name}: {error}") from None
    if not count:
        raise SheetError(f"{name} holds no problems")
    return sheet, count
