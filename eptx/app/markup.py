"""Results as HTML. Everything that a user or a model wrote goes through `as_html`."""

from collections.abc import Iterable
from html import escape
from typing import Any

from ..answering.results import Result, format_answers, marked_pieces
from ..engine.limits import SURROGATE

_FEEDBACK = {
    "right": ("solved", "Right"),
    "slip": ("unsure", "A slip"),
    "unfinished": ("unsure", "Not finished yet"),
    "wrong": ("unsolved", "Not right yet"),
    "unchecked": ("plain", "Not checked"),
}


def as_html(text: str) -> str:
    return escape(SURROGATE.sub("\ufffd", text))


def _sentence(message: str) -> str:
    first_word = message.partition(" ")[0]
    is_word = first_word.isalpha() and len(first_word) > 1  # not a file's name, nor the x of an equation
    return (message[0].upper() + message[1:] if is_word else message) + ("" if message.endswith((".", "?")) else ".")


def items(lines: Iterable[str], style: str = "") -> str:
    listed = "".join(f"<li>{as_html(line)}</li>" for line in lines)
    return f"<ul class='{style}'>{listed}</ul>" if listed else ""


def notice(tone: str, title: str, *lines: str | None) -> str:
    """`tone` is solved, unsure, unsolved or plain."""
    body = "".join(f"<p>{as_html(_sentence(line))}</p>" for line in lines if line)
    return f"<div class='notice {tone}' role='status'><b>{as_html(title)}</b>{body}</div>"


def _answer(result: Result) -> str:
    if not result["answers"]:
        return notice("unsolved", "No answer", result["message"])
    confidence = f"confidence {result['confidence']:.2f}"
    if result["status"] == "solved":
        return notice("solved", result["answer_text"], f"Solved, {confidence}", result["message"])
    return notice("unsure", f"Perhaps {result['answer_text']}", f"Unsure, {confidence}", result["message"])


def _maths(equations: Iterable[str]) -> str:
    return "".join(f"<div class='maths'>{as_html(each)}</div>" for each in equations)


def _steps(result: Result) -> str:
    steps = "".join(
        f"<li>{as_html(each['explanation'] or '')}{_maths([each['equation']])}</li>" for each in result["steps"]
    )
    return f"<h3>Steps</h3><ol class='steps'>{steps}</ol>" if steps else ""


def _alternatives(result: Result) -> str:
    if result["status"] != "unsure" or not result["alternatives"]:
        return ""
    others = "".join(
        f"<li><b>{as_html(format_answers(each['answers']))}</b>{_maths(each['equations'])}</li>"
        for each in result["alternatives"]
    )
    return f"<h3>Other possible answers</h3><ul class='steps'>{others}</ul>"


def solution(result: Result) -> str:
    return f"<div id='answer'>{_answer(result)}</div>{_steps(result)}{_alternatives(result)}"


def _marked(piece: str, number: dict[str, Any] | None) -> str:
    if not number:
        return as_html(piece)
    if not number["explanation"]:
        return f"<mark class='unused'>{as_html(piece)}</mark><span class='meaning'> [not needed]</span>"
    return f"<mark>{as_html(piece)}</mark><span class='meaning'> [{as_html(number['explanation'])}]</span>"


def meanings(text: str, result: Result) -> str:
    marked = "".join(_marked(piece, number) for piece, number in marked_pieces(text, result))
    named = [each for each in result["unknowns"] if each["explanation"] != each["name"]]
    return (
        f"<h3>What the numbers mean</h3><p class='problem'>{marked}</p>"
        + items(f"{each['name']}: {each['explanation']}" for each in named)
        + _maths(result["equations"])
    )


def feedback(found: dict[str, Any]) -> str:
    tone, title = _FEEDBACK[found["verdict"]]
    return notice(tone, f"{title}: see line {found['line']}" if found["line"] else title, found["message"])
