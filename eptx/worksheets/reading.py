"""Opens a file of problems by its format."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from .json_records import read_json, read_json_lines
from .plain_text import read_text
from .sheet import ReadOptions, Sheet, SheetError
from .tables import read_delimited, read_workbook

READERS: dict[str, Callable[[Path, ReadOptions], Sheet]] = {
    "txt": read_text,
    "csv": partial(read_delimited, delimiters=",;\t|"),
    "tsv": partial(read_delimited, delimiters="\t"),
    "xlsx": read_workbook,
    "json": read_json,
    "jsonl": read_json_lines,
}
_OTHER_SUFFIXES = {"ndjson": "jsonl", "text": "txt", "md": "txt", "tab": "tsv", "xlsm": "xlsx"}


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    return _OTHER_SUFFIXES.get(suffix, suffix)


def _format_without_suffix(path: Path, options: ReadOptions) -> str:
    with path.open(encoding=options.encoding) as file:
        first = next((line.strip() for line in file if line.strip()), "")
    if first.startswith(("{", '["', "[{")) or first == "[":
        return "json" if first.startswith("[") or first == "{" else "jsonl"
    cells = first.casefold().translate(str.maketrans(";\t|", ",,,", '"')).split(",")
    return "csv" if any(cell.strip() in options.text_columns for cell in cells) else "txt"


def open_sheet(path: Path, options: ReadOptions, name: str | None = None) -> tuple[Sheet, int]:
    """The sheet and its count of problems. It is read through once, so that a fault shows before any work."""
    try:
        kind = options.format or format_of(path) or _format_without_suffix(path, options)
        if kind not in READERS:
            raise SheetError(f".{kind} files can't be read: save it as one of {', '.join(READERS)}, or give --format")
        sheet = READERS[kind](path, options)
        count = sum(1 for _ in sheet.rows())
    except UnicodeError:
        encoding = options.encoding.removesuffix("-sig")
        raise SheetError(
            f"{name or path} is not {encoding} text: save it as UTF-8, or name its encoding with --encoding"
        ) from None
    except (SheetError, LookupError) as error:
        raise SheetError(f"{name or path}: {error}") from None
    if not count:
        raise SheetError(f"{name or path} holds no problems")
    return sheet, count
