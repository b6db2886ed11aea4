"""Text files: a problem on each line, in each paragraph, or under each number of a list."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from .limits import MAX_CELL_CHARACTERS, MAX_PROBLEMS, check_limit
from .sheet import ReadOptions, Row, Sheet, SheetError
from .text_files import read_lines
from .text_layout import asks, is_heading, list_items, stands_alone, unwrapped

_CHOOSE = "choose with --split lines or --split paragraphs"
_NUMBER_CELL = re.compile(r"^\d+\t|\t-?[\d.,]+$")


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    return enumerate((line.strip() for line in read_lines(path, encoding)), start=1)


def _blocks(path: Path, encoding: str | None, skip_headings: bool) -> Iterator[tuple[int, list[str]]]:
    """The lines between blank ones, with the number of the first."""

    def is_text(line: tuple[int, str]) -> bool:
        return bool(line[1]) and not (skip_headings and is_heading(line[1]))

    for has_text, group in groupby(_lines(path, encoding), is_text):
        if has_text:
            numbers, lines = zip(*group, strict=True)
            yield numbers[0], list(lines)


def _check_lines(path: Path, options: ReadOptions) -> None:
    count = table_rows = 0
    for number, line in _lines(path, options.encoding):
        if line:
            count += 1
            check_limit(count, MAX_PROBLEMS, "lines of text")
            check_limit(len(line), MAX_CELL_CHARACTERS, "characters", f"line {number}")
            if "\t" in line and _NUMBER_CELL.search(line):
                table_rows += 1
    if table_rows > count / 2 and not options.split:
        raise SheetError("it is a table with no header: add a first row that calls the problems' column question")


def _are_separate(lines: list[str]) -> bool:
    """Lines that each ask something are problems of their own; lines that lead up to a question are one."""
    problems = sum(map(stands_alone, lines))
    return problems >= 2 and problems > len(lines) / 2


def _choose_split(path: Path, encoding: str | None) -> str:
    examples: dict[str, int] = {}
    unclear = None
    blocks = 0
    for number, block in _blocks(path, encoding, skip_headings=True):
        blocks += 1
        if len(block) == 1 or list_items(block):
            continue
        lines = unwrapped(block)
        questions = sum(map(asks, lines))
        if len(lines) > 1 and questions:
            split = "lines" if _are_separate(lines) else "paragraphs"
            examples.setdefault(split, number)
            if split == "paragraphs" and sum(line.endswith("?") or stands_alone(line) for line in lines) > 1:
                unclear = number
        elif questions:
            examples.setdefault("paragraphs", number)
    if len(examples) > 1:
        raise SheetError(
            f"line {examples['lines']} starts one-line problems, but line {examples['paragraphs']} a problem of "
            f"several lines: {_CHOOSE}"
        )
    if unclear and blocks == 1:
        raise SheetError(f"the lines from line {unclear} could be one problem or several: {_CHOOSE}")
    return next(iter(examples), "lines")


def read_text(path: Path, options: ReadOptions) -> Sheet:
    _check_lines(path, options)
    split = options.split or _choose_split(path, options.encoding)

    def problems(block: list[str]) -> list[str]:
        if options.split == "lines":
            return block
        if not options.split and (items := list_items(block)):
            return items
        return unwrapped(block) if split == "lines" else [" ".join(block)]

    def rows() -> Iterator[Row]:
        for _, block in _blocks(path, options.encoding, skip_headings=not options.split):
            yield from (Row(text, [text]) for text in problems(block))

    return Sheet(["text"], rows)
