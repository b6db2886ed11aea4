"""A result as the terminal shows it. Users' text is never read as markup or as escape codes."""

from collections.abc import Sequence
from typing import Any

from rich.console import Group, JustifyMethod, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..answering.results import AS_WRITTEN, Result, format_answers, marked_pieces
from .streams import printable

_COLOURS = ("cyan", "magenta", "blue", "yellow", "green", "red")
_STATUS_COLOURS = {"solved": "green", "unsure": "reverse yellow", "unsolved": "red"}
_FEEDBACK_COLOURS = {"right": "green", "slip": "yellow", "wrong": "red", "unfinished": "cyan", "unchecked": "dim"}
_MOST_CHARACTERS_ECHOED = 600  # of a text that was refused


def _text(content: object, style: str = "") -> Text:
    return Text(printable(str(content)), style)


def _headline(result: Result) -> Text:
    style = f"bold {_STATUS_COLOURS[result['status']]}"
    if not result["answers"]:
        return _text(f"Unsolved: {result['message']}", style)
    doubt = "?" if result["status"] == "unsure" else ""
    answer = _text(f"Answer: {result['answer_text']}{doubt}", style)
    return Text.assemble(answer, f"  ({result['status']}, confidence {result['confidence']:.2f})")


def _feedback(feedback: dict[str, Any]) -> Text:
    place = f" on line {feedback['line']}" if feedback["line"] else ""
    verdict = _text(f"Your working: {feedback['verdict']}{place}", f"bold {_FEEDBACK_COLOURS[feedback['verdict']]}")
    return Text.assemble(verdict, _text(f"  ({feedback['message']})"))


def _grid(rows: Sequence[Sequence[Text]], justify: JustifyMethod = "right") -> Padding:
    grid = Table.grid(padding=(0, 2))
    for column in range(len(rows[0])):
        grid.add_column(justify="left" if column else justify, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return Padding(grid, (1, 0, 0, 2), expand=False)


def _marked(text: str, result: Result) -> tuple[Text, list[list[Text]]]:
    """The text with its numbers in colour, and what each number and unknown means."""
    marked = Text()
    meanings: list[list[Text]] = []
    for piece, number in marked_pieces(text, result):
        if not number:
            marked.append(_text(piece))
            continue
        phrase = number["explanation"]
        style = f"bold underline {_COLOURS[len(meanings) % len(_COLOURS)]}" if phrase else "underline"
        marked.append(_text(piece, style))
        if (result["equations"] or result["unknowns"]) and phrase != AS_WRITTEN:
            meanings.append([_text(piece, style), _text(phrase) if phrase else _text("(not needed)", "dim")])
    for unknown in result["unknowns"]:
        if unknown["explanation"] != unknown["name"]:
            meanings.append([_text(unknown["name"], "bold italic"), _text(unknown["explanation"])])
    if not meanings and len(marked) > _MOST_CHARACTERS_ECHOED:
        marked = marked[:_MOST_CHARACTERS_ECHOED].append("…")
    return marked, meanings


def render(text: str, result: Result, check: str | None = None) -> Group:
    """The answer first, then the steps, then the meanings and the equations."""
    notes = [result["message"] if result["answers"] else None, check]
    parts: list[RenderableType] = [_headline(result), *(_text(note, "yellow") for note in notes if note)]
    for other in result.get("alternatives", []):
        details = f"  ({'; '.join(other['equations'])}, confidence {other['confidence']:.2f})"
        parts.append(Text.assemble(_text(f"Or: {format_answers(other['answers'])}"), _text(details, "dim")))
    if "feedback" in result:
        parts.append(_feedback(result["feedback"]))
    steps = [
        [_text(f"{number}.", "dim"), _text(step["equation"], "bold"), _text(step["explanation"])]
        for number, step in enumerate(result["steps"], start=1)
    ]
    if steps:
        parts.append(_grid(steps))
    marked, meanings = _marked(text, result)
    parts += [Text(), marked]
    if meanings:
        parts.append(_grid(meanings))
    if result["equations"]:
        parts.append(_grid([[_text(each, "dim")] for each in result["equations"]], justify="left"))
    return Group(*parts)
