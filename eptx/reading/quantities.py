"""The one reader of a problem's text, for training, evaluation and the pipeline alike.

Markup and options are taken out and unusual notation is rewritten. Numbers are read in the plain text that results,
which is also what a model is shown, and their spans are carried back to the text as it was typed.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from . import english, korean
from .choices import find_options
from .clocks import CLOCK_NOTATIONS, read_clocks
from .doubts import find_doubts
from .markup import without_markup
from .notations import NOTATIONS
from .numerals import MAX_DIGITS, Quantity, read_numerals
from .rewriting import Rewrite, Rewritten, rewrite_all

__all__ = ["MAX_DIGITS", "Choice", "PlainText", "ProblemText", "Quantity", "Rewrite", "read_problem", "read_quantities"]


@dataclass(frozen=True)
class Choice:
    """A multiple-choice option. It has a value if it holds exactly one number."""

    label: str
    text: str
    value: Fraction | None = None
    clock: bool = False


class PlainText(Rewritten):
    """What a model is shown. `spans[i]` is where the problem's quantity `i` lies in `text`."""

    def __init__(self, original: str, rewrites: Iterable[Rewrite], spans: Iterable[tuple[int, int]]) -> None:
        super().__init__(original, rewrites)
        self.spans = tuple(spans)


@dataclass(frozen=True)
class ProblemText:
    text: str
    quantities: tuple[Quantity, ...]
    rewrites: tuple[Rewrite, ...]
    choices: tuple[Choice, ...]
    doubts: tuple[str, ...]
    plain_spans: tuple[tuple[int, int], ...] = field(repr=False)

    def plain(self) -> PlainText:
        return PlainText(self.text, self.rewrites, self.plain_spans)


def _overlapping(quantities: Sequence[Quantity], start: int, end: int) -> Sequence[Quantity]:
    first = bisect_right(quantities, start, key=lambda each: each.end)
    return quantities[first : bisect_left(quantities, end, key=lambda each: each.start)]


def question_of(text: str) -> tuple[Rewritten, list[tuple[str, str]]]:
    """The text without its markup and options, and each option's label and text."""
    question = without_markup(english.without_false_ascii(text))
    options = find_options(question.text)
    if options is None:
        return question, []
    return question.then([Rewrite(options.start, len(question.text), "")]), options.labelled


def _read_plainly(question: Rewritten) -> tuple[Rewritten, list[Quantity]]:
    """The plain text, and its quantities with their spans in it."""
    plain = rewrite_all(question, (*CLOCK_NOTATIONS, *NOTATIONS, *korean.NOTATIONS))
    clocks = sorted(read_clocks(plain), key=lambda each: each.start)
    numerals = [each for each in read_numerals(plain.text) if not _overlapping(clocks, each.start, each.end)]
    quantities: list[Quantity] = []
    covered = 0
    for each in sorted(clocks + numerals, key=lambda each: each.start):
        start, end = plain.to_original(each.start, each.end)
        if start >= covered:  # two numbers out of one rewrite can't both have its span; the second is doubted
            quantities.append(each)
            covered = end
    return plain, quantities


def _as_typed(text: str, plain: Rewritten, quantities: list[Quantity]) -> list[Quantity]:
    if not plain.rewrites and not any(each.clock for each in quantities):
        return quantities
    numerals = read_numerals(text)
    typed = []
    for each in quantities:
        start, end = plain.to_original(each.start, each.end)
        parts = tuple(_overlapping(numerals, start, end))
        if [(part.start, part.end, part.value) for part in parts] == [(start, end, each.value)]:
            parts = ()
        typed.append(replace(each, text=text[start:end], start=start, end=end, parts=parts))
    return typed


def _choice(label: str, text: str) -> Choice:
    # "at" stops "4)" being a list mark, and makes "4:30" a time.
    plain, quantities = _read_plainly(Rewritten(f"at {text}"))
    if len(quantities) != 1 or find_doubts(plain.text, quantities):
        return Choice(label, text)
    return Choice(label, text, quantities[0].value, quantities[0].clock)


def read_problem(text: str) -> ProblemText:
    question, options = question_of(text)
    plain, quantities = _read_plainly(question)
    return ProblemText(
        text,
        tuple(_as_typed(text, plain, quantities)),
        plain.rewrites,
        tuple(_choice(*option) for option in options),
        find_doubts(plain.text, quantities),
        tuple((each.start, each.end) for each in quantities),
    )


def read_quantities(text: str) -> list[Quantity]:
    """Every number of `text`, in order. Signs such as `$` and `%` and units lie outside the spans."""
    return _as_typed(text, *_read_plainly(question_of(text)[0]))
