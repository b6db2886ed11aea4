"""Finds the sums in a line of someone's working, such as "She has 4 x $9 = $36 left"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..algebra.infix import ParseError
from ..algebra.system import Expression, Span
from .expressions import MAX_TOKENS, STARTS_OPERAND, Parser
from .quantities import read_problem
from .tokens import BINARY, Token, tokens_of

MAX_UNIT_TOKENS = 5
_UNIT_LETTERS = "mglLhspcCF"
_ARITHMETIC = ("plus", "minus", "times", "divide", "equals", "close")
_IN_MATHS = (*STARTS_OPERAND, *BINARY, "close", "percent", "exponent", "korean_of")
_PROSE = ("sum", "product", "difference", "quotient", "remainder", "add", "subtract", "multiply", "share")


@dataclass(frozen=True)
class Statement:
    """One expression, or several joined by "=". `sides` is empty for maths that could not be parsed."""

    sides: tuple[Expression, ...]  # over constants, and unknowns that index `names`; a time of day is its minutes
    spans: tuple[Span, ...]  # each side as it was typed, or the whole of what could not be parsed
    names: tuple[str, ...] = ()


def _is_unit(number: Token, token: Token) -> bool:
    if token.kind == "letter":
        return token.text in _UNIT_LETTERS or (token.text == "a" and number.end < token.start)
    return token.kind == "word" and (token.text[0].isalpha() or token.text in "°¢²³㎝㎞㎏㎠㎡")


def _unit_length(tokens: Sequence[Token], index: int) -> int:
    """How many tokens after the number at `index` are its unit: "cups of flour", "km/h", "cm²"."""
    number, unit = tokens[index], tokens[index + 1 : index + 2 + MAX_UNIT_TOKENS]
    length = 0
    for token, following in zip(unit, [*unit[1:], None], strict=False):
        goes_on = following is not None and _is_unit(number, following) and (length > 0 or following.kind == "word")
        joins_words = (token.kind == "of" or token.text in ("/", "-")) and goes_on
        if not (_is_unit(number, token) or joins_words or (length and token.kind == "exponent")):
            break
        length += 1
    return length


def _without_units(tokens: Sequence[Token]) -> Iterator[Token]:
    """A unit inside a sum is dropped. Any other word ends the sum."""
    index = 0
    while index < len(tokens):
        token = tokens[index]
        length = _unit_length(tokens, index) if token.kind in ("number", "percent") else 0
        index += 1 + length
        is_article = token.text in ("a", "A", "I") and index < len(tokens) and tokens[index].kind in ("word", "number")
        is_prose = is_article or token.kind in _PROSE
        yield replace(token, kind="word") if is_prose else token
        if length and (index == len(tokens) or tokens[index].kind not in _ARITHMETIC):
            yield replace(token, kind="word")


def _runs(tokens: Iterator[Token]) -> Iterator[list[Token]]:
    run: list[Token] = []
    depth = 0
    for token in (*tokens, Token("stop", "", 0, 0)):
        is_verb = token.kind in ("plus", "minus") and token.text.endswith(("by", "away"))
        is_joint = (is_verb or token.kind in ("of", "equals")) and not run  # "total = 36", "it decreased by 3 x 4"
        if not is_joint and (token.kind in _IN_MATHS or (depth > 0 and token.kind == "and")):
            run.append(token)
            depth += (token.kind == "open") - (token.kind == "close")
            continue
        while run and run[-1].kind in ("of", "open", "equals"):
            run.pop()
        if any(each.kind in ("number", "clock") for each in run):
            yield run
        run, depth = [], 0


def _parsed(run: list[Token]) -> Statement:
    parser = Parser(run)
    sides: list[Expression] = []
    spans: list[Span] = []
    try:
        while len(run) <= MAX_TOKENS and (not sides or parser.accept("equals")):
            start = parser.peek().start
            sides.append(parser.side())
            spans.append((start, parser.peek(-1).end))
    except ParseError:
        sides = []
    if not sides or parser.position < len(run):
        return Statement((), ((run[0].start, run[-1].end),))
    return Statement(tuple(sides), tuple(spans), tuple(parser.names))


def read_working(text: str) -> list[Statement]:
    """Each run of maths in `text`, in order. Units, currency signs and the words around them are passed over."""
    problem = read_problem(text)
    plain = problem.plain()
    statements = map(_parsed, _runs(_without_units(tokens_of(problem))))
    return [replace(each, spans=tuple(plain.to_original(*span) for span in each.spans)) for each in statements]
