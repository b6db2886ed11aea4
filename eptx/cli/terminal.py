"""A result as the terminal shows it. Users' text is never read as markup or as escape codes."""

from rich.console import Group
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..answering.results import Result, format_answers, marked_pieces
from .streams import printable

_COLOURS = ("cyan", "magenta", "blue", "yellow", "green", "red")
_STATUS_COLOURS = {"solved": "green", "unsure": "yellow", "unsolved": "red"}


def _text(content: object, style: str = "") -> Text:
    return Text(printable(str(content)), style)


def render(text: str, result: Result, check: str | None = None) -> Group:
    marked, meanings = Text(), Table.grid(padding=(0, 2))
    meanings.add_column(justify="right")
    meanings.add_column()
    for piece, number in marked_pieces(text, result):
        if not number:
            marked.append(_text(piece))
            continue
        style = (
            f"bold underline {_COLOURS[meanings.row_count % len(_COLOURS)]}" if number["explanation"] else "underline"
        )
        marked.append(_text(piece, style))
        if result["equations"] or result["unknowns"]:
            meanings.add_row(
                _text(piece, style),
                _text(number["explanation"] or "(not needed)", "" if number["explanation"] else "dim"),
            )
    for unknown in result["unknowns"]:
        if unknown["explanation"] != unknown["name"]:
            meanings.add_row(_text(unknown["name"], "bold italic"), _text(unknown["explanation"]))
    values = ", ".join(f"{each['name']} = {each['exact']}" for each in result["unknowns"] if each["exact"])
    working = [_text(equation) for equation in result["equations"]] + [_text(f"⇒ {values}", "dim")] * bool(values)

    colour = _STATUS_COLOURS[result["status"]]
    if result["answers"]:
        ending = _text(f"Answer: {format_answers(result['answers'])}", f"bold {colour}")
        ending.append(f"  ({result['status']}, confidence {result['confidence']:.2f})", "not bold")
        notes = [result["message"], check]
    else:
        ending, notes = _text(f"Unsolved: {result['message']}", colour), [check]
    blocks = [
        Padding(Group(*part), (1, 0, 0, 2), expand=False)
        for part in ([meanings] * bool(meanings.row_count), working)
        if part
    ]
    return Group(marked, *blocks, Text(), ending, *(_text(note, "yellow") for note in notes if note))
