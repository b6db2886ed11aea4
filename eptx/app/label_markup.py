"""The Label tab's HTML."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ..reading.quantities import Quantity
from .label_store import Record
from .labelling import Review
from .markup import as_html, items, notice


class Progress(NamedTuple):
    place: int
    total: int
    saved: int
    set_aside: int  # other rows with edits that are not saved
    file_name: str


def heading(text: str, quantities: Sequence[Quantity], progress: Progress, source: str) -> str:
    pieces, position = [], 0
    for each in quantities:
        pieces += [as_html(text[position : each.start]), f"<mark>{as_html(each.text)}</mark>"]
        position = each.end
    state = f"{source} {progress.saved} saved in {progress.file_name}."
    if progress.set_aside:
        state += f" Other problems with unsaved edits: {progress.set_aside}."
    finished = ""
    if progress.saved == progress.total:
        finished = notice("solved", "Every problem has a label", "You can stop here, or look through them again.")
    return (
        f"{finished}<h3>Problem {progress.place + 1} of {progress.total}</h3><p class='hint'>{as_html(state)}</p>"
        f"<p class='problem'>{''.join(pieces)}{as_html(text[position:])}</p>"
    )


def reviewed(review: Review) -> str:
    """Nothing here calls a label right: the rules can't tell whether it reads the story correctly."""
    solution = [f"The equations give {review.solution}."] if review.solution else []
    if review.errors:
        verdict = notice("unsolved", "Not ready", *review.errors, *review.warnings, *solution)
    elif review.warnings:
        verdict = notice("unsure", "Check this one closely", *review.warnings, *solution)
    elif review.record and "decline" in review.record:
        verdict = notice("plain", "No answer", f"It is labelled as declined: {review.record['decline']}.")
    else:
        verdict = notice("plain", "No rule is broken", *solution, "Is that the problem's answer?")
    rebuilt = f"<h4>The problem from your explanations alone</h4><p>{as_html(review.rebuilt)}</p>"
    return (rebuilt if review.rebuilt else "") + items(review.hints, "hint") + verdict


def conflict(current: Record) -> str:
    fields = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in current.items() if key != "text"]
    return f"<h4>The label in the file</h4>{items(fields)}" + notice(
        "unsure",
        "Not saved: this problem was labelled elsewhere meanwhile",
        "Press Skip to keep that label, or Accept and save again to replace it with yours.",
    )
