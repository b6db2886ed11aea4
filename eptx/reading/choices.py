"""Finds the multiple-choice options that follow a question."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .numerals import read_numerals

MAX_OPTIONS_LENGTH = 1000  # only the end of a text is searched, which keeps the search linear
_SERIES = (
    tuple("ABCDEFGH"), tuple("abcdefgh"), tuple("12345678"), tuple("①②③④⑤⑥⑦⑧"), tuple("ⓐⓑⓒⓓⓔ"), tuple("ⒶⒷⒸⒹⒺ"),
    tuple("㉠㉡㉢㉣㉤"), tuple("㉮㉯㉰㉱㉲"), tuple("가나다라마"), tuple("ㄱㄴㄷㄹㅁ"), ("i", "ii", "iii", "iv", "v"),
    ("I", "II", "III", "IV", "V"), tuple("FGHJK"),
)  # fmt: skip
_NAME = r"[A-Ka-h1-8가나다라마ㄱㄴㄷㄹㅁ]|i{1,3}|iv|v|I{2,3}|IV|V"
_LABEL = re.compile(
    r"(?:(?<![^\s,;?:|])|(?=[(①-⑧]))(?:[-*•] )?(?:Option |Choice )?"
    rf"(?:\( ?(?P<round>{_NAME}) ?\)[.:]?|\[(?P<square>{_NAME})\]"
    rf"|(?P<closed>{_NAME}) ?\.?\)|(?P<dotted>{_NAME})(?:[.:](?!\d)|(?<!\d)[.:]| [-–=] )"
    r"|(?P<circled>[①-⑧ⓐ-ⓔⒶ-Ⓔ㉠-㉤㉮-㉲])"
    r"|(?<=\n)(?P<bare>[A-H])(?=[ \t]))"
)
_HEADING = (
    r"(?:(?:the )?(?:answer |possible )?(?:options|choices|answers)(?: are)?|choose(?: one| from)?|select one|보기)"
)
_HEADING_AT_END = re.compile(rf"[(\[<]?{_HEADING}[>\]]? ?:?\s*\Z", re.IGNORECASE)
_UNLABELLED = re.compile(
    rf"(?<=[?.\n])\s?[(\[]?{_HEADING}(?: ?:\s*|(?<=from) |(?<=are) )(?P<list>[^?]+?)[.)\]]?\s*\Z", re.I
)
_BULLETS = re.compile(r"(?<=[?:])[ \t]*(?P<list>(?:\s*\n[ \t]*(?:[-*•○◯◦□]|\( ?\)|\[ ?\]) [^\n?]+){3,8})\s*\Z")
_ASKS = re.compile(
    r"[?=□]|__|\b(?:what|how|which|who|find|calculate|compute|evaluate|solve"
    r"|simplify|work out|round)\b|\b(?:is|are|be):?\s*\Z"
    r"|구하|고르|몇|얼마",
    re.IGNORECASE,
)
_SUB_QUESTION = re.compile(
    r"\?|^(?:what|how|which|who|when|if|find|calculate|work out|write|give|show|explain|solve|the (?:total|number))\b"
    r"|구하|몇|얼마",
    re.IGNORECASE,
)
_COMPARES = re.compile(
    r"\b(?:which|who)\b[^.?]*\b(?:\w{3,}est|best|least|most|cheaper|better|larger|smaller|greater|bigger)\b"
    r"(?! (?:common|number of|possible|estimate))(?<!closest)(?<!nearest)"
    r"|(?:가장|제일|더|째로) \S+ 수[는를]|것[은을의]|기호|누구|어느",
    re.IGNORECASE,
)


class Options(NamedTuple):
    start: int  # the options and their heading run from here to the end of the text
    labelled: list[tuple[str, str]]


def _option_text(text: str) -> str:
    return re.sub(r"(?:[,;|]? or|[,;.|])$", "", text.strip()).strip()


def _labelled(tail: str) -> Iterator[Options]:
    """Each run of labels in one series and one style that reaches the end of the text."""
    labels = list(_LABEL.finditer(tail))
    for index, first in enumerate(labels):
        style = first.lastgroup or 0
        series = next((each for each in _SERIES if each[0] == first[style]), None)
        if series is None:
            continue
        run = [first]
        for label in labels[index + 1 :]:
            if (
                len(run) < len(series)
                and label[style] == series[len(run)]
                and tail[run[-1].end() : label.start()].strip()
            ):
                run.append(label)
        last, _, rest = tail[run[-1].end() :].strip().partition("\n")
        if len(run) < 2 or re.search(r"[\d?]", rest):
            continue
        texts = [tail[label.end() : following.start()] for label, following in pairwise(run)]
        yield Options(first.start(), list(zip(series, map(_option_text, [*texts, last]), strict=False)))


def _unlabelled(tail: str) -> Iterator[Options]:
    if match := _BULLETS.search(tail):
        texts = re.split(r"\n[ \t]*(?:\( ?\)|\[ ?\]|\S) ", match["list"])[1:]
    elif match := _UNLABELLED.search(tail):
        texts = re.split(r",? or |, |[;|\n]| / ", match["list"])
    else:
        return
    if 2 <= len(texts) <= len(_SERIES[0]):
        yield Options(match.start(), list(zip(_SERIES[0], map(_option_text, texts), strict=False)))


def _are_answers(stem: str, options: list[tuple[str, str]]) -> bool:
    """As against the parts of a question, or the very things that it compares."""
    texts = [text for _, text in options]
    if not all(texts) or any(len(text.split()) > 8 or _SUB_QUESTION.search(text) for text in texts):
        return False
    if not _ASKS.search(stem) or not re.search(r"(?:[?.:=_□)\n]|\d|\b(?:is|are|be))[ \t]*\Z", stem):
        return False
    has_numbers = any(read_numerals(f"= {text}") for text in texts)
    if not has_numbers:
        return options[0][0] in "A①" or (len(options) > 2 and "?" in stem)
    if options[0][0] not in "A①" and len(options) == 2 and not stem.rstrip().endswith("?"):
        return False
    return not _COMPARES.search(stem) and any(not each.ordinal for each in read_numerals(stem))


def find_options(text: str) -> Options | None:
    offset = max(0, len(text) - MAX_OPTIONS_LENGTH)
    tail = text[offset:]
    for start, options in (*_labelled(tail), *_unlabelled(tail)):
        heading = _HEADING_AT_END.search(tail, max(0, start - 40), start)
        stem = text[: offset + (heading.start() if heading else start)]
        if _are_answers(stem[-MAX_OPTIONS_LENGTH:], options):
            return Options(len(stem.rstrip()), options)
    return None
