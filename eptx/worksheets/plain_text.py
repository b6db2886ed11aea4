"""Text files: a problem on each line, or in each paragraph."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

from .sheet import ReadOptions, Row, Sheet, SheetError

_ASKS = re.compile(
    r"[?？]|\b(?:how (?:many|much|long|old|far|fast)|what|who|which|find|calculate|work out|solve|determine)\b"
    r"|시오|세요",
    re.IGNORECASE,
)


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    with path.open(encoding=encoding) as file:
        for number, line in enumerate(file, start=1):
            if "\0" in line:
                raise SheetError(f"line {number} is not text in {encoding}: name the file's encoding with --encoding")
            yield number, line.strip()


def _blocks(path: Path, encoding: str) -> Iterator[list[tuple[int, str]]]:
    return (list(group) for has_text, group in groupby(_lines(path, encoding), lambda each: bool(each[1])) if has_text)


def _reading_of(lines: list[str]) -> str:
    """Lines that each ask something are problems of their own; lines that lead up to a question are one."""
    asks = [bool(_ASKS.search(line)) for line in lines]
    runs_on = sum(
        not ask and a[-1] not in ".!:" and b[0].islower() for ask, (a, b) in zip(asks, pairwise(lines), strict=False)
    )
    return "lines" if sum(asks) - runs_on >= 2 and sum(asks) - runs_on > len(lines) / 2 else "paragraphs"


def _choose_split(path: Path, encoding: str) -> str:
    examples: dict[str, int] = {}
    blocks = most_questions = 0
    for block in _blocks(path, encoding):
        blocks += 1
        lines = [line for _, line in block]
        most_questions = max(most_questions, sum(line.endswith("?") for line in lines))
        if len(lines) > 1 and any(map(_ASKS.search, lines)):
            examples.setdefault(_reading_of(lines), block[0][0])
    if len(examples) > 1:
        raise SheetError(
            f"line {examples['lines']} starts one-line problems, but line {examples['paragraphs']} a problem of "
            "several lines: choose with --split lines or --split paragraphs"
        )
    if blocks == 1 and "paragraphs" in examples and most_questions > 1:
        raise SheetError("the lines could be one problem or several: choose with --split lines or --split paragraphs")
    return next(iter(examples), "lines")


def read_text(path: Path, options: ReadOptions) -> Sheet:
    split = options.split or _choose_split(path, options.encoding)

    def rows() -> Iterator[Row]:
        if split == "lines":
            texts = (line for _, line in _lines(path, options.encoding) if line)
        else:
            texts = (" ".join(line for _, line in block) for block in _blocks(path, options.encoding))
        return (Row(text, [text]) for text in texts)

    return Sheet(["text"], rows)
