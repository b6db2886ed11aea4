"""Type a problem, see it explained, and edit the explanations."""

from typing import Any

import gradio as gr

from ..answering.results import Result
from ..pipelines import MathExplainPipeline
from .markup import marked_text, working

_EXAMPLES = {
    "en": [
        "Two numbers add up to 55 and differ by 15. Find the larger.",
        "A school play sold 120 tickets for $780. Adults paid $8 and children paid $5. How many children came?",
        "Arin drank 3/7 of the milk and Eunhye drank the rest. Who drank less?",
    ],
    "ko": ["연우는 구슬을 24개, 시현이는 연우보다 5개 더 많이 가지고 있습니다. 구슬이 더 많은 사람은 누구입니까?"],
}


def build_solve_tab(solve: MathExplainPipeline) -> None:
    config = solve.model.config
    shown = gr.State(None)  # the text and result on display
    text = gr.Textbox(label="Problem", lines=2, elem_id="problem")
    button = gr.Button("Solve", variant="primary")
    marked = gr.HTML(elem_id="marked")
    with gr.Row():
        with gr.Column():
            boxes = [
                gr.Textbox(visible=False, max_lines=1, elem_id=f"phrase-{i}")
                for i in range(config.max_numbers + config.max_unknowns)
            ]
        outcome = gr.HTML(elem_id="outcome")
    gr.Examples(_EXAMPLES.get(config.language or "en", _EXAMPLES["en"]), text)

    def editable(result: Result) -> list[tuple[str, str]]:
        if config.model_type != "eptx" or not result["equations"]:
            return []
        numbers = [(each["text"], each["explanation"] or "") for each in result["numbers"]]
        return numbers + [
            (each["name"], each["explanation"]) for each in result["unknowns"] if each["name"] != each["explanation"]
        ]

    def first_pass(problem: str) -> list[Any]:
        result = solve(problem)
        hint = "Edit a phrase and press Enter: the equations follow. A blank one marks a number as not needed."
        updates = [
            gr.update(visible=True, label=name, value=phrase, placeholder="not needed", info="" if index else hint)
            for index, (name, phrase) in enumerate(editable(result))
        ]
        hidden = [gr.update(visible=False)] * (len(boxes) - len(updates))
        return [(problem, result), marked_text(problem, result), working(result), *updates, *hidden]

    def edited(state: tuple[str, Result] | None, *phrases: str) -> list[Any]:
        if not state:
            return [gr.skip()] * 2
        problem, first = state
        count = len(first["numbers"])
        try:
            result = solve(
                problem, explanations={"numbers": phrases[:count], "unknowns": phrases[count : len(editable(first))]}
            )
        except ValueError as error:
            result = first | {
                "status": "unsolved",
                "answers": [],
                "unknowns": [],
                "equations": [],
                "message": str(error),
            }
        return [marked_text(problem, result), working(result)]

    gr.on([button.click, text.submit], first_pass, text, [shown, marked, outcome, *boxes], show_progress="minimal")
    edits = [event for box in boxes for event in (box.submit, box.blur)]
    gr.on(edits, edited, [shown, *boxes], [marked, outcome], show_progress="minimal", trigger_mode="always_last")
