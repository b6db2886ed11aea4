"""Takes LaTeX, Markdown and HTML out of a text, and leaves the maths as it would be typed."""

import html
import re
import unicodedata
from collections.abc import Iterator

from .rewriting import Rewrite, Rewritten, notation, rewrite_all

_SYMBOLS = {
    "times": "×", "cdot": "×", "ast": "×", "div": "÷", "pi": "π", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥",
    "geq": "≥", "ne": "≠", "neq": "≠", "lt": "<", "gt": ">", "approx": "≈", "degree": "°", "textdegree": "°",
    "square": "□", "Box": "□", "ldots": "...", "dots": "...", "cdots": "...", "pounds": "£", "euro": "€",
    "textdollar": "$", "gcd": "gcd", "min": "min", "max": "max", "bmod": " mod ", "mod": " mod ",
    "quad": " ", "qquad": " ", " ": " ", ",": " ", ";": " ", ":": " ", "\\": "\n", "newline": "\n",
    "left": "", "right": "", "displaystyle": "", "big": "", "Big": "", "!": "", "(": "", ")": "", "[": "", "]": "",
} | {sign: sign for sign in "$%&#_*{}."}  # fmt: skip
_STYLES = {
    "text", "textbf", "textit", "textrm", "textnormal", "mathrm", "mathbf", "mathit", "mbox", "emph", "boxed",
    "underline", "operatorname", "num", "boldsymbol",
}  # fmt: skip
_ROOTS = {None: "√", "2": "√", "3": "∛", "4": "∜"}
_LATEX = re.compile(
    r"(?P<separator>(?<=\d)(?:\{,\}|,\\!|\\[,;! ])(?=\d{3}(?!\d)))"
    r"|(?P<point>(?<=\d)\{[.,]\}(?=\d))"
    r"|(?P<degrees>\^(?:\\circ|\{\\circ\}))"
    r"|(?P<environment>\\(?:begin|end)\{(?:cases|align(?:ed)?\*?|equation\*?)\}|&(?==))"
    r"|\\[dtc]?frac ?(?P<top>\d|\{ ?\d{1,100} ?\}) ?(?P<bottom>[1-9]|\{ ?[1-9]\d{0,99} ?\})"
    r"|\\[dtc]?frac ?(?P<short_top>[a-z\d]) ?(?P<short_bottom>[a-z\d])"
    r"|(?P<fraction>\\[dtc]?frac ?\{)"
    r"|(?P<root>\\sqrt(?:\[(?P<index>[234])\]|(?!\[)) ?\{?)"
    r"|(?P<exponent>\^\{)"
    r"|\\(?P<command>[a-zA-Z]{1,20}|[^a-zA-Z])(?P<brace> ?\{)?"
)
_ATOM = re.compile(r"\d{1,100}(?:\.\d{1,100})?|[a-zA-Z]")
_DOLLARS = re.compile(r"(?<![\\\d$])(\$\$?)(?P<maths>(?:\\.|[^$\\]){1,400}+)\1(?!\.?\d)", re.DOTALL)
_COMMAND = re.compile(r"\\(?:text\w*|mathrm|mbox|begin|end) ?\{[^{}]*\}|\\[a-zA-Z]+")


def _dollar_signs(text: str) -> Iterator[Rewrite]:
    """Those that enclose maths, as against those of "$5 and $6"."""
    position = 0
    while match := _DOLLARS.search(text, position):
        maths = match["maths"]
        has_words = re.search(r"[a-zA-Z]{3}|[가-힣]|\b(?:or|to|is)\b", _COMMAND.sub("", maths))
        is_padded = maths[0].isspace() and re.search(r"[\\^=]|[-+*/] ?\w", maths)
        if has_words or (maths != maths.strip() and not is_padded and match[1] == "$"):
            position = match.end(1)
            continue
        yield Rewrite(match.start(), match.start("maths"), "")
        yield Rewrite(match.end("maths"), match.end(), "")
        position = match.end()


def _closing_braces(text: str) -> dict[int, int]:
    closing, opened = {}, []
    for brace in re.finditer(r"(?<!\\)[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closing[opened.pop()] = brace.start()
    return closing


def _brackets(text: str, opening: int, closing: int) -> tuple[str, str]:
    return ("", "") if _ATOM.fullmatch(text, opening + 1, closing) else ("(", ")")


def _simple_fraction(match: re.Match[str]) -> str:
    text = match.string
    shown = f"{match['top'].strip('{ }')}/{match['bottom'].strip('{ }')}"
    previous, following = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    if previous.isdigit() or previous == "}":
        return f" {shown}"
    return f"({shown})" if re.match(r"[/^]", previous) or re.match(r"[a-z\d(/^]", following) else shown


def _group_edits(match: re.Match[str], closing: dict[int, int]) -> Iterator[Rewrite]:
    """For a command that ends in an opening brace. One that is never closed is left as it is."""
    text, opening = match.string, match.end() - 1
    if opening not in closing:
        return
    end = closing[opening]
    left, right = _brackets(text, opening, end)
    if match["fraction"]:
        second = end + 2 if text[end + 1 : end + 2] == " " else end + 1
        if second in closing:
            lower_left, lower_right = _brackets(text, second, closing[second])
            yield Rewrite(*match.span(), f"({left}")
            yield Rewrite(end, second + 1, f"{right}/{lower_left}")
            yield Rewrite(closing[second], closing[second] + 1, f"{lower_right})")
        return
    if match["command"]:
        sign = left = right = ""
    else:
        sign = "^" if match["exponent"] else _ROOTS[match["index"]]
        if re.match(r"[\w/]", text[end + 1 : end + 2]):
            left, right = "(", ")"
    yield Rewrite(*match.span(), sign + left)
    yield Rewrite(end, end + 1, right)


def _latex_edits(text: str) -> Iterator[Rewrite]:
    closing = _closing_braces(text)
    for match in _LATEX.finditer(text):
        if match["separator"] or match["environment"]:
            yield Rewrite(*match.span(), "")
        elif match["point"]:
            yield Rewrite(*match.span(), match[0][1])
        elif match["degrees"]:
            yield Rewrite(*match.span(), "°")
        elif match["top"]:
            yield Rewrite(*match.span(), _simple_fraction(match))
        elif match["short_top"]:
            yield Rewrite(*match.span(), f"({match['short_top']}/{match['short_bottom']})")
        elif match["command"] in _SYMBOLS:
            yield Rewrite(match.start(), match.end("command"), _SYMBOLS[match["command"]])
        elif match[0].endswith("{") and match["command"] in (None, *_STYLES):
            yield from _group_edits(match, closing)
        elif match["root"]:
            yield Rewrite(*match.span(), _ROOTS[match["index"]])


# The signs of "2**3", "3*4*5" and a blank "____" are not emphasis.
_EMPHASIS = re.compile(
    r"(?<![\w*)])(\*{1,3}|_{1,2}|`)(?![\s*_])(?P<inside>(?:[^*_`\n]| \* ){1,400}?)(?<!\s)\1(?![a-z\d*_(])"
    r"|(?<![\d*)])(\*\*)(?P<number>[\d.,/]{1,100})\3(?![\d*])"
)


def _emphasis_edits(text: str) -> Iterator[Rewrite]:
    for match in _EMPHASIS.finditer(text):
        start, end = match.span("inside" if match["inside"] else "number")
        yield Rewrite(match.start(), start, "")
        yield Rewrite(end, match.end(), "")


_CHARACTERS = (
    notation("<", r"<sup>(?=-?\d{1,3}</sup>)", "^"),
    notation("<", r"</?(?:b|i|u|em|strong|span|sup|code)>", ""),
    notation("<", r"</?(?:p|div|li|[ou]l)>|<br ?/?>", "\n"),
    notation("&", r"&(?:#\d{2,5}|#x[\da-f]{2,4}|[a-z]{2,8}\d{0,2});", lambda match: html.unescape(match[0])),
    notation("#|>", r"(?m)^(?:#{1,6}|>) (?=\S)", ""),
    notation("[\u200b-\u200f\u2060\ufeff\xad]", "(?<=[\\d,.])[\u200b-\u200f\u2060\ufeff\xad]{1,9}(?=[\\d,.])", ""),
    notation(
        "[０-９＄％（）＊＋－／＝]",
        r"[０-９＄％（）＊＋－／＝]|(?<=\d)[．，：](?=\d)",
        lambda match: unicodedata.normalize("NFKC", match[0]),
    ),
    notation("∕", "∕", "/"),
    notation("[☐▢◻⬜]", "[☐▢◻⬜]\ufe0f?", "□"),
)


def without_markup(text: str) -> Rewritten:
    plain = rewrite_all(Rewritten(text), _CHARACTERS)
    if plain.text.count("$") > 1:
        plain = plain.then(_dollar_signs(plain.text))
    if re.search("[*_`]", plain.text):
        plain = plain.then(_emphasis_edits(plain.text))
    if re.search(r"[\\{]", plain.text):
        plain = plain.then(_latex_edits(plain.text))
    return plain
