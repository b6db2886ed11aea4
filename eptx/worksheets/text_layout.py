"""Where a problem ends among lines of text: headings, numbered lists, and lines that were only wrapped."""

import re
from collections.abc import Callable

from ..reading.quantities import read_quantities

_HEADING = re.compile(
    r"#+ [^?]{1,60}(?<!\.)|(?:maths? |word )*"
    r"(?:week|worksheet|homework|lesson|unit|page|section|part|chapter|(?:problem|question|exercise)s?|text|문제)"
    r"(?:\s\d+)?[:.]?",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(
    r"(?:Q|No\.\s?|Question\s|Problem\s|문제\s?)(\d+)[.):]?\s|\(?(\d+)(?:\)|\.(?!\d))\s*(?=\S)", re.IGNORECASE
)
# "Who" and "add" ask only where they open a clause or a sentence: not in "Tom, who has 12 apples".
_REQUEST = re.compile(
    r"\bhow\s+(?:many|much|long|old|far|fast)\b|\bwhat\b|=\s*[?_]"
    r"|(?:^|[.!?:)]\s+)(?:how|who|whose|which|add|subtract|multiply|divide|double|halve|round|convert|write|express)\b"
    r"|(?:^|[.,!?:)]\s+)(?:find|calculate|compute|evaluate|simplify|work\sout|solve|determine)\b"
    r"|^[\d\s.,()]+[-+*/x×÷^][-\d\s.,()+*/x×÷^=]+$"
    r"|몇|얼마|누구|누가|무엇|어느|시오|세요|[여하]라\b|써라|보자\b",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s")
_FINISHED = re.compile(r"[.!?？:=_][\"'”’)]*$")
_DANGLING = re.compile(
    r"(?:[,은는을를의와]|\b(?:a|an|the|of|and|or|to|by|than|if|each|his|her|its|their|many|much|do|does|did|will|can))$"
)
_REFERS_BACK = re.compile(r"(?:He|She|They|His|Her|Their|Each|Then|Later|Now)\b")
_WRAPPED_SHARE = 0.1  # of lines that break a sentence; fewer may be slips of punctuation
_WRAPPED_WORDS = 6  # a shorter line is not full


def is_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line))


def asks(line: str) -> bool:
    return "?" in line or "？" in line or bool(_REQUEST.search(line))


def stands_alone(line: str) -> bool:
    """Whether it asks and has facts of its own, unlike "How many are left?"."""
    if number := _LIST_NUMBER.match(line):
        line = line[number.end() :]
    return asks(line) and bool(re.search(r"\d", line) or _SENTENCE_BREAK.search(line) or read_quantities(line))


def _list_number(line: str) -> int | None:
    match = _LIST_NUMBER.match(line)
    return int((match[1] or match[2])[:9]) if match else None


def list_items(lines: list[str]) -> list[str] | None:
    """The problems of a numbered list, each with its further lines; None if the lines are no such list."""
    start = next((index for index, line in enumerate(lines) if _list_number(line) is not None), len(lines))
    titles = lines[:start]
    # Numbered questions under a story share it, so they are no problems of their own.
    if any(re.search(r"\d", line) and _FINISHED.search(line) for line in titles):
        return None
    items: list[list[str]] = []
    following = None
    for line in lines[start:]:
        number = _list_number(line)
        # A wrapped sentence can leave "12. How many?" at the start of a line.
        if number is not None and (not items or number == following or _FINISHED.search(items[-1][-1])):
            items.append([line])
            following = number + 1
        else:
            items[-1].append(line)
    if len(items) < 2:
        return None
    return titles + [" ".join(item) for item in items]


def _continues(first: str, last: str, line: str) -> bool:
    """Whether `line` goes on with a sentence that the lines from `first` to `last` left open."""
    if _FINISHED.search(last):
        return False
    if _DANGLING.search(last):
        return True
    opening = _SENTENCE_BREAK.split(line, maxsplit=1)[0]
    if _REQUEST.search(last) and _REQUEST.search(opening):
        return False
    if line[0].islower() and not first[0].islower():
        return True
    if _REQUEST.search(last):
        return opening.endswith("?")  # the rest of the question
    return len(last.split()) >= _WRAPPED_WORDS and not line[0].isupper()


def _leads_up_to(last: str, line: str, is_wrapped: bool) -> bool:
    """Whether `last` only states facts that `line` goes on with."""
    if asks(last):
        return False
    if asks(line) and not stands_alone(line):
        return True
    return bool(re.search(r"\d", last) and _FINISHED.search(last) and (is_wrapped or _REFERS_BACK.match(line)))


def _joined(lines: list[str], belongs: Callable[[list[str], str], bool]) -> list[str]:
    groups = [[lines[0]]]
    for line in lines[1:]:
        if belongs(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [" ".join(group) for group in groups]


def unwrapped(lines: list[str]) -> list[str]:
    """Rejoins the sentences that were broken, and then a question with the facts that lead up to it."""
    whole = _joined(lines, lambda group, line: _continues(group[0], group[-1], line))
    is_wrapped = len(lines) - len(whole) > _WRAPPED_SHARE * len(lines)
    return _joined(whole, lambda group, line: _leads_up_to(group[-1], line, is_wrapped))
