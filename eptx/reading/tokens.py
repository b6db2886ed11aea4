"""Cuts a plain text into the tokens of written maths. Its numbers are the reader's quantities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from .notations import SUPERSCRIPTS, exponent_value
from .numerals import DECIMAL, LIST_MARK, read_numerals, value_of
from .quantities import ProblemText


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    start: int  # in the plain text
    end: int
    value: Fraction = Fraction(0)
    quantity: int | None = None  # which of the problem's quantities a number is, with its sign if it has one


SHAPES = "□■△○◯☆★◇어"  # blanks that have a name; the last begins 어떤 수
_SPELLINGS = {
    "plus": r"[+➕]|plus\b|added to\b|increased by\b|더하기",
    "minus": r"[-−–—‐‑➖]|minus\b|take away\b|decreased by\b|빼기",
    "power": r"\^|\*\*|(?:raised )?to the power(?: of)?\b|raised to\b(?! the)",
    "times": r"[×✕✖*·⋅∙∗]|times\b|multiplied by\b|(?:lots|groups) of\b|곱하기",
    "divide": r"[÷➗/⁄]|divided by\b|over\b|나누기",
    "mod": r"mod(?:ulo)?\b",
    "equals": r"=|(?:is )?equal to\b|equals?\b",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "bar": r"\|",
    "percent": r"%|per ?cent\b|퍼센트",
    "exponent": rf"⁻?[{SUPERSCRIPTS}]{{1,3}}|squared\b|cubed\b|의 ?세?제곱(?!근)"
    r"|(?:raised )?to the (?:\d{1,3}(?:st|nd|rd|th)|second|third|fourth|fifth|sixth)(?: power)?\b",
    "root": r"[√∛∜]|sqrt|(?:the )?(?:square|cube) root of\b|루트",
    "power_of": r"(?:the )?(?:square|cube) of\b",
    "sum": r"(?:the )?(?:sum|total) of\b",
    "product": r"(?:the )?product of\b",
    "difference": r"(?:the )?difference (?:between|of)\b",
    "quotient": r"(?:the )?quotient of\b",
    "remainder": r"(?:the )?remainder (?:when|of)\b",
    "gcd": r"(?:the )?(?:gc[df]|hcf|(?:greatest|highest|largest) common (?:factor|divisor))\b"
    r"(?: \([a-z]{3}\))?(?: of\b)?",
    "lcm": r"(?:the )?(?:lcm|(?:least|lowest|smallest) common multiple(?: \(lcm\))?)(?: of\b)?",
    "min": r"min(?=\()",
    "max": r"max(?=\()",
    "korean_function": r"의 ?(?:최대 ?공약수|최소 ?공배수|합|차|곱)",
    "add": r"add\b",
    "subtract": r"subtract\b",
    "multiply": r"multiply\b",
    "share": r"divide\b",
    "more": r"more than\b",
    "less": r"less than\b",
    "of": r"of\b",
    "korean_of": r"의(?= ?\d)",
    "joint": r"(?:by|from|to)\b",
    "is": r"is\b",
    "and": r",? ?and\b|[,&]|[와과](?![가-힣])",
    "blank": rf"[{SHAPES[:-1]}]|어떤 ?수|_+|\( *\)|\[ *\]",
    "question": r"\?",
    "colon": r":",
    "stop": r"[.;\n]|(?<![\d)])!",
    "currency": r"[$£€₹₩¥]",
}
_SIGN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SPELLINGS.items()), re.IGNORECASE)
_OTHER = re.compile(
    rf"(?P<number>{DECIMAL})|(?P<letter>(?!m[23]\b)[a-zA-Z](?![a-zA-Z'’]))"
    r"|(?P<word>(?:[ckm]?m|in|ft|yd)[23]\b|[a-zA-Z'’]+|[가-힣]+|\S)"
)
# "a)" or "2)" before each of several sums.
_PART_LABEL = re.compile(r"(?:^|(?<=\n)|(?<=[:;?] ))(?:\(?[a-h]|\d\d?)\)(?= )|(?<=[\d,.] )\(?[b-h]\)(?= \d)")
_POWER_WORDS = {
    "squar": 2,
    "second": 2,
    "cub": 3,
    "third": 3,
    "fourth": 4,
    "fifth": 5,
    "sixth": 6,
    "세": 3,
    "∛": 3,
    "∜": 4,
}
ENDS_OPERAND = ("number", "letter", "blank", "close", "percent", "exponent")
BINARY = ("plus", "minus", "times", "divide", "power", "equals", "of", "mod")


def _degree(text: str) -> Fraction:
    """Of a power or a root."""
    if re.search(rf"[\d{SUPERSCRIPTS}]", text):
        return Fraction(exponent_value(text))
    return Fraction(next((value for word, value in _POWER_WORDS.items() if word in text.lower()), 2))


def _pieces(text: str, start: int, end: int, joint: str, kind: str) -> Iterator[Token]:
    """A number that is really two, with `joint` between them."""
    middle = text.index(joint, start, end)
    after = middle + len(joint)
    yield Token("number", text[start:middle], start, middle, value_of(text[start:middle]))
    yield Token(kind, joint, middle, after)
    yield Token("number", text[after:end], after, end, value_of(text[after:end]))


def _number_tokens(text: str, number: Token) -> Iterator[Token]:
    """A sign is a token of its own, since only the parser can tell "x -3" and "-3^x" from the number -3."""
    if sign := re.match(r"[-−–][$£€]?|negative\s", number.text, re.IGNORECASE):
        middle = number.start + sign.end()
        yield Token("minus", sign[0], number.start, middle, quantity=number.quantity)
        number = Token("number", text[middle : number.end], middle, number.end, -number.value)
    if re.fullmatch(r"\d+-\d+/\d+", number.text) and not re.search(
        r" [-+×x*÷] ", text[max(0, number.start - 40) : number.end + 40]
    ):
        yield from _pieces(text, number.start, number.end, "-", "minus")
    elif re.fullmatch(r"\d+/\d+", number.text) and text.endswith("^", 0, number.start) and number.text[:2] != "1/":
        yield from _pieces(text, number.start, number.end, "/", "divide")
    elif re.fullmatch(r"\d+ and \d+/\d+", number.text) and _is_whole_list(text, number):
        yield from _pieces(text, number.start, number.end, " and ", "and")
    else:
        yield number
        if number.text.lower() in ("twice", "double", "triple", "thrice"):
            yield Token("of", "", number.end, number.end)


def _is_whole_list(text: str, number: Token) -> bool:
    """As in "the product of 4 and 1/2"."""
    leading = text[max(0, number.start - 20) : number.start].lower()
    return leading.endswith(("sum of ", "product of ", "between ", "quotient of ")) and len(text) - number.end < 2


def _scanned(problem: ProblemText, text: str, frame: re.Pattern[str] | None) -> Iterator[Token]:
    starts = {start: index for index, (start, _) in enumerate(problem.plain_spans)}
    list_mark = LIST_MARK.match(text)
    position = list_mark.end() if list_mark and not text.startswith("(", list_mark.end()) else 0
    while position < len(text):
        if text[position].isspace() and text[position] != "\n":
            position += 1
        elif label := _PART_LABEL.match(text, position):
            yield Token("stop", label[0], position, label.end())
            position = label.end()
        elif (index := starts.get(position)) is not None:
            quantity, end = problem.quantities[index], problem.plain_spans[index][1]
            number = Token("number", text[position:end], position, end, quantity.value, index)
            if quantity.clock:
                yield replace(number, kind="clock")
            else:
                yield from _number_tokens(text, number)
            position = end
            if re.match(r"(?:st|nd|rd|th)s?\b", text[end : end + 4]) and not quantity.ordinal:
                position += 3 if text.startswith("s", end + 2) else 2  # "2/3rds"
        else:
            found = [each for each in (_SIGN.match(text, position), frame and frame.match(text, position)) if each]
            match = max(found, key=lambda each: each.end(), default=None) or _OTHER.match(text, position)
            assert match and match.lastgroup
            value = Fraction(0)
            if match.lastgroup in ("exponent", "root", "power_of"):
                value = _degree(match[0])
            elif match.lastgroup == "number":
                value = read_numerals(match[0])[0].value
            if match.lastgroup != "currency":
                yield Token(match.lastgroup, match[0], position, match.end(), value)
            position = match.end()


def _is_times(previous: Token, letter: Token, following: Token, x_count: int) -> bool:
    """Whether an x multiplies, as in "4 x 9"."""
    if previous.kind not in (*ENDS_OPERAND, "word"):
        return False
    is_spaced = previous.end < letter.start and letter.end < following.start
    if following.kind == "minus":
        return is_spaced and following.quantity is not None
    if following.kind == "open":
        return is_spaced or x_count == 1
    if following.kind == "question":
        return is_spaced
    return following.kind in ("number", "blank", "root") or (following.kind == "letter" and is_spaced)


def _in_context(tokens: Sequence[Token]) -> Iterator[Token]:
    """Settles the tokens that have two meanings."""
    previous = edge = Token("stop", "", 0, 0)
    x_count = sum(each.text == "x" for each in tokens)
    for token, following in zip(tokens, [*tokens[1:], edge], strict=False):
        if token.text in ("x", "X") and _is_times(previous, token, following, x_count):
            token = replace(token, kind="times")
        elif token.kind == "question":
            opens_product = previous.kind == "stop" and following.text in ("x", "X")
            begins_sum = opens_product or (following.kind in (*BINARY, "percent") and previous.kind not in ENDS_OPERAND)
            token = replace(token, kind="blank" if previous.kind in (*BINARY, "open") or begins_sum else "stop")
        elif token.kind == "colon" and (previous.end < token.start) != (token.end < following.start):
            token = replace(token, kind="stop")
        elif token.kind in ("add", "subtract") and previous.kind in ENDS_OPERAND:
            token = replace(token, kind="plus" if token.kind == "add" else "minus")
        yield token
        previous = token


def tokens_of(problem: ProblemText, frame: re.Pattern[str] | None = None) -> list[Token]:
    """`frame` adds kinds of token, one for each of its named groups. The longer match wins."""
    return list(_in_context(list(_scanned(problem, problem.plain().text, frame))))
