"""A file's bytes as lines of text."""

from collections.abc import Iterator
from pathlib import Path

from .limits import MAX_BYTES, MAX_LINE_CHARACTERS, MAX_ROWS, check_limit
from .sheet import SheetError

# What Excel and Notepad save, in the models' two languages.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp949")


def detect_encoding(path: Path) -> str:
    import chardet

    return chardet.detect(path.read_bytes(), include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)["encoding"] or "utf-8"


def read_lines(path: Path, encoding: str | None, longest: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
    """Each line with its own ending."""
    with path.open(encoding=encoding, newline="") as file:
        for number, line in enumerate(file, start=1):
            check_limit(number, MAX_ROWS, "lines")
            check_limit(len(line), longest, "characters", f"line {number}")
            if "\0" in line:
                raise SheetError(f"line {number} has a NUL character: if the file is not {encoding}, give --encoding")
            yield line.removeprefix("\ufeff")
