"""A file of problems, whatever its format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

TEXT_COLUMNS = ("text", "question", "problem")
ANSWER_COLUMNS = ("answer", "answers", "expected answer", "correct answer")


class SheetError(ValueError):
    """A file that can't be read, or can be read in more than one way."""


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = None
    format: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    split: str | None = None

    @property
    def text_columns(self) -> tuple[str, ...]:
        return (plain(self.column),) if self.column else TEXT_COLUMNS


@dataclass(frozen=True)
class Row:
    text: str
    cells: Sequence[Any] | dict[str, Any]  # a JSON object stays one
    expected: Any = None


@dataclass
class Sheet:
    """`rows` reads the file anew at each call, so memory stays flat."""

    header: list[str]
    rows: Callable[[], Iterator[Row]]
    has_answers: bool = False
    preamble: list[Sequence[Any]] = field(default_factory=list)  # title rows above the header
    delimiter: str = ","


def plain(name: object) -> str:
    return " ".join(str(name).replace("_", " ").casefold().split()).strip(":*\ufeff")


def find_columns(header: Iterable[object], names: Sequence[str]) -> list[int]:
    spelled = list(map(plain, header))
    exact = [index for index, name in enumerate(spelled) if name in names]
    return exact or [index for index, name in enumerate(spelled) if name.removesuffix("s") in names]


def text_column(header: Sequence[object], options: ReadOptions, where: str) -> int:
    found = find_columns(header, options.text_columns)
    if options.column and len(found) > 1:
        found = [index for index in found if header[index] == options.column] or found
    if len(found) > 1:
        raise SheetError(
            f"{where}: {' and '.join(repr(header[i]) for i in found)} could each be meant: name one with --column"
        )
    if not found:
        has = ", ".join(repr(str(each)[:30]) for each in header[:12] if each not in (None, "")) or "nothing"
        raise SheetError(
            f"{where}: no column is called {' or '.join(options.text_columns)} (found {has}): name one with --column"
        )
    return found[0]
