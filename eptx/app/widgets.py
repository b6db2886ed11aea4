"""Gradio pieces that the tabs share."""

import json
from collections.abc import Sequence
from typing import Any

import gradio as gr

Updates = dict[Any, Any]  # by component: a form's values, or what to change in it


def phrase_boxes(count: int, name: str) -> list[gr.Textbox]:
    """Hidden until needed. Boxes made on demand would exist in the server's memory only, and not after a restart."""
    return [gr.Textbox(visible=False, max_lines=1, elem_id=f"{name}-{index}") for index in range(count)]


def box_updates(boxes: Sequence[gr.Textbox], phrases: Sequence[tuple[str, str]]) -> Updates:
    """Shows a box for each label and phrase, and hides the rest."""
    updates = {box: gr.update(visible=False, value="") for box in boxes}
    for box, (label, phrase) in zip(boxes, phrases, strict=False):
        updates[box] = gr.update(visible=True, label=label, value=phrase, placeholder="not needed")
    return updates


def showing(html: str) -> str:
    """A script for an event that needs no server."""
    return f"() => {json.dumps(html)}"


def scroll_to(selector: str) -> str:
    """A script that scrolls no further than it must. It waits for the page to be drawn."""
    scroll = f"document.querySelector('{selector}')?.scrollIntoView({{block: 'nearest'}})"
    return f"() => {{ setTimeout(() => {scroll}, 100) }}"
