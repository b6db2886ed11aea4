"""Type a problem, see it worked, edit its phrases, and have one's own working checked.

The server remembers nothing between requests: what a result belongs to travels with the form.
"""

import json
from typing import Any

import gradio as gr

from ..answering.results import Result
from ..pipelines.by_script import PipelineByScript
from ..reading.written_maths import read_written_maths
from . import markup
from .solvers import Solver, gets_phrases, model_for
from .widgets import Updates, box_updates, phrase_boxes, scroll_to, showing

_TOP_K = 3
_EXAMPLES = {
    "en": [
        "A hen lays 16 eggs. Jo eats 3 and sells the rest at $2 each. How much does she earn?",
        "A school play sold 120 tickets for $780. Adults paid $8 and children paid $5. How many children came?",
        "Arin drank 3/7 of the milk and Eunhye drank the rest. Who drank less?",
    ],
    "ko": ["연우는 구슬을 24개, 시현이는 연우보다 5개 더 많이 가지고 있습니다. 구슬이 더 많은 사람은 누구입니까?"],
}
# The style sheet shows a result only while the boxes hold what it was made from, however late it arrives.
_MARK_CURRENT = """(text, work, solved, checked) => {
    const [solvedFor, checkedFor] = [solved, checked].map(each => JSON.parse(each || '{}'))
    document.body.classList.toggle('is-solved', solvedFor.text === (text ?? ''))
    document.body.classList.toggle('is-checked', checkedFor.text === (text ?? '') && checkedFor.work === (work ?? ''))
}"""


def _phrases(result: Result) -> list[tuple[str, str]]:
    numbers = [(each["text"], each["explanation"] or "") for each in result["numbers"]]
    unknowns = [(each["name"], each["explanation"]) for each in result["unknowns"]]
    return numbers + [(name, phrase) for name, phrase in unknowns if name != phrase]


class SolveTab:
    def __init__(self, solve: Solver) -> None:
        self._solve = solve
        config = model_for(solve, "").config
        languages = (
            list(_EXAMPLES) if isinstance(solve, PipelineByScript) else ["ko" if config.language == "ko" else "en"]
        )
        self._solved = gr.Textbox(visible=False)  # the text that the result is for, and the model's own phrases
        self._checked = gr.Textbox(visible=False)  # the text and the working that the feedback is for
        with gr.Row():
            with gr.Column(scale=3):
                self._text = gr.Textbox(label="Problem", lines=2, max_lines=7, elem_id="problem")
                button = gr.Button("Solve", variant="primary", elem_id="solve")
                self._status = gr.HTML(elem_id="status", padding=False)
                with gr.Column(elem_id="result"):
                    self._solution = gr.HTML(elem_id="solution")
                    self._meanings = gr.HTML(elem_id="meanings")
                    with gr.Accordion("Edit the meanings", open=False, visible=False) as self._editor:
                        gr.HTML(
                            "<p class='hint'>Edit a phrase and press Enter: the equations follow. "
                            "A blank one marks a number as not needed.</p>"
                        )
                        self._boxes = phrase_boxes(config.max_numbers + config.max_unknowns, "phrase")
                        reset = gr.Button("Go back to the model's phrases", size="md")
            with gr.Column(scale=2):
                self._work = gr.Textbox(
                    label="Your own working",
                    info="One step a line, such as 4 x 9 = 36. Checking it doesn't show the answer.",
                    lines=3,
                    elem_id="work",
                )
                check = gr.Button("Check my working")
                self._feedback = gr.HTML(elem_id="feedback")
                gr.Examples([text for each in languages for text in _EXAMPLES[each]], self._text, elem_id="examples")
        self._wire([button.click, self._text.submit, *(box.submit for box in self._boxes)], reset.click, check.click)

    def _wire(self, solving: list[Any], resetting: Any, checking: Any) -> None:
        form = {self._text, self._work, self._solved, *self._boxes}
        shown = [self._solved, self._solution, self._meanings, self._editor, *self._boxes]
        watched = [self._text, self._work, self._solved, self._checked]
        gr.on([self._text.change, self._work.change], None, watched, js=_MARK_CURRENT)
        no_answer = showing(markup.notice("unsolved", "No answer", "The server failed: its terminal says why."))
        for triggers, action, outputs, target in (
            (solving, self._solve_as_edited, shown, "#answer"),
            ([resetting], self._solve_afresh, shown, "#answer"),
            ([checking], self._check, [self._checked, self._feedback], "#feedback"),
        ):
            gr.on(
                triggers, None, None, self._status, js=showing("<p class='hint'>Working…</p>"), show_progress="hidden"
            )
            asked = gr.on(triggers, action, form, outputs, show_progress="hidden", trigger_mode="always_last")
            asked.failure(None, None, self._status, js=no_answer)
            asked.success(None, None, self._status, js=showing(""))
            asked.success(None, watched, js=_MARK_CURRENT)
            asked.success(None, js=scroll_to(target))

    def _edits(self, form: Updates) -> dict[str, list[str]] | None:
        """The phrases in the boxes, if they belong to the text and are no longer the model's own."""
        solved = json.loads(form[self._solved] or "null")
        if not solved or solved["text"] != form[self._text]:
            return None
        typed = [form[box] or "" for box in self._boxes[: len(solved["phrases"])]]
        if typed == solved["phrases"]:
            return None
        return {"numbers": typed[: solved["numbers"]], "unknowns": typed[solved["numbers"] :]}

    def _solve_afresh(self, form: Updates) -> Updates:
        text = form[self._text] or ""
        result = self._solve(text, top_k=_TOP_K)
        # Bare maths has no meanings, and a text without equations would only be shown a second time.
        has_meanings = bool(result["equations"]) and not read_written_maths(text)
        is_editable = has_meanings and gets_phrases(model_for(self._solve, text), text)
        phrases = _phrases(result) if is_editable else []
        solved = {"text": text, "numbers": len(result["numbers"]), "phrases": [phrase for _, phrase in phrases]}
        return {
            self._solved: json.dumps(solved),
            self._solution: markup.solution(result),
            self._meanings: markup.meanings(text, result) if has_meanings else "",
            self._editor: gr.update(visible=bool(phrases)),
            **box_updates(self._boxes, phrases),
        }

    def _solve_as_edited(self, form: Updates) -> Updates:
        text, edits = form[self._text], self._edits(form)
        if not edits:
            return self._solve_afresh(form)
        try:
            result = self._solve(text, explanations=edits, top_k=_TOP_K)
        except ValueError as error:
            return {self._solution: markup.notice("unsolved", "No answer", str(error)), self._meanings: ""}
        return {
            self._solution: markup.solution(result) + "<p class='hint'>Worked from your edited meanings.</p>",
            self._meanings: markup.meanings(text, result),
        }

    def _check(self, form: Updates) -> Updates:
        text, work = form[self._text] or "", form[self._work] or ""
        checked = {self._checked: json.dumps({"text": text, "work": work})}
        if not (text.strip() and work.strip()):
            return checked | {
                self._feedback: markup.notice("plain", "Not checked", "Type a problem, and your working.")
            }
        try:
            result = self._solve(text, explanations=self._edits(form), work=work)
        except ValueError as error:
            return checked | {self._feedback: markup.notice("plain", "Not checked", str(error))}
        return checked | {self._feedback: markup.feedback(result["feedback"])}
