"""A file of problems, whatever its format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import normalize

if TYPE_CHECKING:
    from .workbooks import Page

TEXT_COLUMNS = ("text", "question", "problem", "문제", "질문")
ANSWER_COLUMNS = ("answer", "answers", "expected answer", "correct answer", "정답", "답")
WORK_COLUMNS = ("work", "working", "workings", "student work", "pupil work", "my work", "풀이")


class SheetError(ValueError):
    """A file that can't be read, or can be read in more than one way."""


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = None
    format: str | None = None
    encoding: str | None = None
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
    number: int = 0  # its row in a table, counted from 1
    work: str | None = None  # someone's own working; None if the file has no such column


class Column(NamedTuple):
    """One that we add."""

    name: str
    cell: Callable[[Row, dict[str, Any]], Any]  # from a row and its result
    width: int = 14  # in a workbook, in characters


Answered = Iterable[tuple[Row, list[Any]]]  # each row with its added cells


@dataclass
class Sheet:
    """`rows` reads the file anew at each call, so memory stays flat."""

    header: list[str]
    rows: Callable[[], Iterator[Row]]
    has_answers: bool = False
    preamble: list[Sequence[Any]] = field(default_factory=list)  # title rows above the header
    delimiter: str = ","
    header_row: int = 1
    is_typed: bool = True  # false where a number can only be spelled as text, as in CSV
    page: "Page | None" = None  # of the workbook that it came from

    @property
    def has_work(self) -> bool:
        return bool(find_columns(self.header, WORK_COLUMNS))


def plain(name: object) -> str:
    return " ".join(normalize("NFC", str(name)).replace("_", " ").casefold().split()).strip(":*\ufeff")


def find_columns(header: Iterable[object], names: Sequence[str]) -> list[int]:
    spelled = list(map(plain, header))
    exact = [index for index, name in enumerate(spelled) if name in names]
    return exact or [index for index, name in enumerate(spelled) if name.removesuffix("s") in names]


def work_in(cells: Sequence[Any], columns: Sequence[int]) -> str | None:
    """The first of `columns` as text. In JSON it may be a list of lines."""
    if not columns:
        return None
    cell = cells[columns[0]]
    return "\n".join("" if each is None else str(each) for each in (cell if isinstance(cell, list) else [cell]))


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
        wanted = options.column or "text, question or problem"
        raise SheetError(f"{where}: no column is called {wanted} (found {has}): name one with --column")
    return found[0]
