"""Reads a text that is only written maths in a thin frame, such as "Solve 2x + 3 = 11 for x", with no model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ..algebra.infix import ParseError
from ..algebra.operators import EQUALS, ROUND
from ..algebra.system import Constant, Expression, Node, Number, System, Unknown, leaves
from . import english
from .doubts import ambiguous_numbers
from .expressions import MAX_TOKENS, Parser
from .numerals import value_of
from .quantities import ProblemText, read_problem
from .tokens import BINARY, SHAPES, Token, tokens_of

MAX_CHARACTERS = 2000
# No phrase here may change what is asked: "estimate", "positive" and "as a percent" leave a text to the model.
_ENGLISH_FRAME = (
    r"(?:what|how much)(?: is| are|['’]?s| does| do you get (?:when|if) you| will be| would be)"
    r"|what (?:value|number)s? (?:of|for|makes?|goes|go|belongs|completes)|for (?:what|which) values? of"
    r"|(?:the )?(?:exact )?(?:value|answer|result|solution|root)s?(?: (?:of|to|for))?"
    r"|(?:the |this |these |each )?(?:following |simultaneous |linear |quadratic )*"
    r"(?:expression|equation|system|proportion|calculation|number sentence|following)s?(?: of equations)?(?: below)?"
    r"|(?:in )?(?:the )?(?:missing number|blank|box|unknown)s?(?: in)?|fill in|complete"
    r"|calculate|compute|evaluate|simplify|solve|find|give|determine|work "
    r"(?:it |this )?out|figure out|expand|write|convert"
    r"|(?:give|write|express|leave) (?:your|the) answer|show (?:all )?(?:your|the) (?:work|working|steps)|step by step"
    r"|(?:as|to|into) an? (?:decimal|(?:simplified |improper )?fraction|mixed number)"
    r"|in (?:its )?(?:simplest form|lowest terms)|(?:by|using|use) (?:substitution|elimination|factori?s?ing|long \w+)"
    r"|without (?:using )?a calculator|simultaneously|if|when|where|given"
    r"(?: that)?|suppose|let|then|so|for|in|such that"
    r"|makes?|satisf(?:y|ies)|true|both|it|this|please|pls|thanks|thank you"
    r"|for me|only|hi|hey|hello|ok|help(?: me)?(?: with)?"
    r"|(?:can|could) you|tell me|how (?:do|would|can) (?:i|you)|question"
    r"|problem|q(?=:)|a(?=:\s*$)|round(?:ed)?(?: off)?"
)
_KOREAN_FRAME = (
    r"(?:의 ?)?(?:계산 ?(?:결과|한 ?값)|값|해(?![가-힣]{2}))|다음|(?:연립|일차|이차)?방정식|비례식|식"
    r"|빈 ?칸|안에|에서|알맞은|들어갈|만족(?:하|시키)는"
    r"|(?:계산|구)(?:하시오|하세요|하여라|하라|하면|해 ?보세요|해 ?보시오|해 ?주세요|해 ?줘|해라)"
    r"|푸시오|푸세요|풀어라|풀면|풀어 ?보세요"
    r"|(?:써 ?넣으|쓰)(?:시오|세요)|(?:얼마|무엇|몇)(?:입니까|인가요|일까요|인가|이에요|예요|야|인지)?"
    r"|(?:일|이?라고 ?할) ?때|입니다|이다|이고|이?면"
    r"|수(?=[를는])|[은는을를이가에]"
)
_PLACES: dict[str, int | Fraction] = {
    "whole number": 1, "whole": 1, "integer": 1, "unit": 1, "one": 1, "dollar": 1, "cent": Fraction(1, 100),
    "penny": Fraction(1, 100), "tenth": Fraction(1, 10), "hundredth": Fraction(1, 100), "thousandth": Fraction(1, 1000),
}  # fmt: skip
_FRAME = re.compile(
    r"(?P<precision>(?:correct )?to "
    r"(?:the nearest (?:(?:ten |hundred )?(?:thousand|million)|hundred|ten|10*(?:,000)*|0\.0*1"
    rf"|{'|'.join(_PLACES)})s?(?: place)?\b(?![.,]\d)|(?:\d|{english.BELOW_100}) ?(?:decimal places?\b|d\.?p\b)))"
    r"|(?P<blank>(?:(?<=times )|(?<=plus )|(?<=minus )|(?<=by )|(?<=of )|(?<=[-+×*÷] ))what(?: number)?\b(?= is\b))"
    rf"|(?P<frame>(?:{_ENGLISH_FRAME})\b|{_KOREAN_FRAME})"
    r"|(?P<what>what(?: number)?\b)",
    re.IGNORECASE,
)
_BETWEEN_STATEMENTS = ("frame", "precision", "stop", "and")
_ENDS_STATEMENT = ("end", *_BETWEEN_STATEMENTS)
_WORKED_LITERAL = re.compile(r"[/⁄^√∛∜²³⁰¹⁴-⁹]|sqrt|frac|squar|cube|power|\*\*|\de[-+]?\d", re.IGNORECASE)
# In Korean workbooks 3A is a number with a hidden digit, and 1(1/2) a mixed number.
_KOREAN_PUZZLE = re.compile(r"\d[A-Z]|\d\(\d+/\d+\)")


@dataclass(frozen=True)
class WrittenMaths:
    system: System  # its `Number`s index the problem's quantities
    names: tuple[str, ...]  # of the unknowns: the text's own letters or shapes, and a free letter for any other
    asked: tuple[int, ...]


def _tidied(tokens: Sequence[Token]) -> Iterator[Token]:
    """Reads "xy" as two letters that also stand alone, and "is" and "what" as they are used in "6 is what % of 8"."""
    letters = {each.text for each in tokens if each.kind == "letter" and each.text.islower()}
    for index, token in enumerate(tokens):
        following = tokens[index + 1].kind if index + 1 < len(tokens) else "end"
        if token.kind == "word" and len(set(token.text)) == len(token.text) <= 3 and set(token.text) <= letters:
            for offset, letter in enumerate(token.text, token.start):
                yield Token("letter", letter, offset, offset + 1)
        elif token.kind == "what":
            yield replace(token, kind="blank")
        elif token.kind == "is" and following != "divide":
            yield replace(token, kind="equals")
        elif token.kind == "blank" and token.text.startswith("어떤") and following not in BINARY:
            is_operand = index > 0 and tokens[index - 1].kind in BINARY
            yield token if is_operand else replace(token, kind="frame")
        else:
            yield token


def _statements(parser: Parser) -> tuple[list[Node], list[Expression]]:
    """The equations, and the expressions whose values are asked for."""
    equations, asked = [], []
    while parser.peek().kind != "end":
        if parser.accept(*_BETWEEN_STATEMENTS):
            continue
        start = parser.position
        left = parser.side()
        has_equals = parser.accept("equals")
        if has_equals and parser.peek(1).kind in _ENDS_STATEMENT and parser.peek().text[:1] not in SHAPES:
            parser.accept("blank")  # "n = ?" asks for n
        if has_equals and parser.peek().kind not in _ENDS_STATEMENT:
            equations.append(Node(EQUALS, left, parser.side()))
        elif not has_equals and any(each.kind == "colon" for each in parser.tokens[start : parser.position]):
            raise ParseError("a ratio has no value")
        else:
            asked.append(left)
        if parser.peek().kind not in _ENDS_STATEMENT:
            raise ParseError(f"{parser.peek().text!r} is not maths")
    return equations, asked


def _unit_of(precision: str) -> Fraction:
    precision = precision.lower()
    if "nearest" not in precision:
        return 1 / Fraction(10) ** int(value_of(precision.partition("to ")[2]))
    place = precision.partition("nearest ")[2].removesuffix(" place").removesuffix("s")
    return Fraction(_PLACES.get(place) or value_of(place))


def _unknowns(expression: Expression) -> set[int]:
    return {leaf.index for leaf in leaves(expression) if isinstance(leaf, Unknown)}


def _assembled(equations: list[Node], asked: list[Expression], names: list[str], unit: Fraction | None) -> WrittenMaths:
    asked = asked or [Unknown(index) for index in sorted(range(len(names)), key=names.__getitem__)]
    if unit:
        asked = [Node(ROUND, each, Constant(unit)) for each in asked]
    indices = []
    for expression in dict.fromkeys(asked):
        if not isinstance(expression, Unknown):
            equations.append(Node(EQUALS, Unknown(len(names)), expression))
            names.append("?")
        indices.append(expression.index if isinstance(expression, Unknown) else len(names) - 1)
    free = (name for name in (*"xyzuvw", *(f"x{index}" for index in range(MAX_TOKENS))) if name not in names)
    shown = tuple(name if len(name) == 1 and name != "?" else next(free) for name in names)
    return WrittenMaths(System(tuple(equations), len(names)), shown, tuple(indices))


def _has_work(expression: Expression, problem: ProblemText) -> bool:
    """ "What is 5?" asks nothing, but "What is √81?" is one number too."""
    if isinstance(expression, Number):
        return bool(_WORKED_LITERAL.search(problem.quantities[expression.index].text))
    return not isinstance(expression, Constant)


def read_written_maths(text: str | ProblemText) -> WrittenMaths | None:
    """None for a story, and for anything that has two readings. The text's `doubts` don't apply to a result."""
    if len(text if isinstance(text, str) else text.text) > MAX_CHARACTERS:
        return None
    problem = read_problem(text) if isinstance(text, str) else text
    plain = problem.plain().text
    tokens = list(_tidied(tokens_of(problem, _FRAME)))
    if len(tokens) > MAX_TOKENS or any(each.kind in ("word", "clock") for each in tokens):
        return None
    is_korean_puzzle = re.search("[가-힣]", plain) and _KOREAN_PUZZLE.search(plain)
    if (
        is_korean_puzzle
        or ambiguous_numbers(re.sub(r"(?<=[a-z])\([\d,]+\)", "", plain))
        or re.search(r"(?:/\d+){3}", plain)
    ):
        return None
    parser = Parser(tokens, as_numbers=True)
    try:
        equations, asked = _statements(parser)
    except ParseError:
        return None
    precisions = [_unit_of(each.text) for each in tokens if each.kind == "precision"]
    if len(precisions) > 1 or bool(re.search(r"\bround", plain, re.IGNORECASE)) > len(precisions):
        return None
    if not precisions and not all(_has_work(each, problem) for each in asked):
        return None
    # Each unknown needs an equation, each equation an unknown, and "x = 5" alone is no question.
    held = [_unknowns(each) for each in equations]
    if not all(held) or len(set().union(*held)) < len(parser.names) or len(equations) < len(parser.names):
        return None
    sides = [*asked, *(side for each in equations for side in (each.left, each.right))]
    if not sides or not (
        precisions or any(_has_work(each, problem) for each in sides if not isinstance(each, Unknown))
    ):
        return None
    return _assembled(equations, asked, parser.names, precisions[0] if precisions else None)
