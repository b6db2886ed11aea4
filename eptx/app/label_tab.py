"""Step through a file of problems, and save a checked label for each."""

from contextlib import suppress
from html import escape
from typing import Any

import gradio as gr

from ..answering.results import to_result
from ..answering.verdict import judge
from ..datasets_scripts.labels import LabelError
from ..engine.batching import predict
from ..engine.limits import refusal
from ..modeling_shared import SolverModel
from . import drafts
from .labelling import Draft, LabelStore, Review, review
from .markup import marked_text, reviewed


def build_label_tab(page: gr.Blocks, model: SolverModel, store: LabelStore) -> None:
    position = gr.State(0)
    heading = gr.HTML(elem_id="label-heading")
    with gr.Row():
        with gr.Column():
            boxes = [
                gr.Textbox(visible=False, max_lines=1, elem_id=f"label-number-{i}")
                for i in range(model.config.max_numbers)
            ]
            unknowns = gr.Textbox(
                label="Unknowns",
                info="One a line, as x: its phrase. For a noun answer, the candidates.",
                lines=2,
                elem_id="label-unknowns",
            )
            equations = gr.Textbox(
                label="Equations", info="One a line. A candidate goes in {braces}.", lines=2, elem_id="label-equations"
            )
            asked = gr.Textbox(
                label="Asked", info="Such as x. For a noun: ord -1 (largest), ord 1 or find 2.", elem_id="label-asked"
            )
        with gr.Column():
            checked = gr.HTML(elem_id="label-review")
            with gr.Row():
                back, skip, check = (gr.Button(name, min_width=80) for name in ("Previous", "Skip", "Check"))
            accept = gr.Button("Accept and save", variant="primary")
    form = [unknowns, equations, asked, *boxes]
    everything = [position, heading, checked, *form]

    def checked_draft(index: int, values: tuple[str, ...]) -> Review:
        text = store.texts[index]
        if reason := refusal(model.processor.read(text), model.config):
            return Review([f"The model can't learn this problem: {reason}."])
        return review(
            Draft(text, [each or "" for each in values[3:]], *values[:3]), model.config.operand_table.constants
        )

    def show(index: int) -> list[Any]:
        index %= len(store.texts)
        text, saved = store.texts[index], store.records()
        verdict = judge(predict(model, [text])[0], model.config)
        result, draft = to_result(verdict), drafts.from_verdict(verdict)
        with suppress(KeyError, LabelError):
            draft = drafts.from_record(saved[text])
        done = sum(each in saved for each in store.texts)
        state = "Your saved label." if text in saved else "The model's proposal."
        title = f"<h3>Problem {index + 1} of {len(store.texts)}</h3>"
        title += f"<p>{state} {done} saved in {escape(store.path.name)}.</p>"
        numbers = [
            gr.update(visible=True, label=f"{number['text']} means", value=phrase, placeholder="not needed")
            for number, phrase in zip(result["numbers"], draft.number_phrases, strict=True)
        ]
        values = (draft.unknowns, draft.equations, draft.asked)
        outcome = reviewed(checked_draft(index, (*values, *draft.number_phrases)))
        hidden = [gr.update(visible=False)] * len(boxes)
        return [
            index,
            title + marked_text(text, result, with_meanings=False),
            outcome,
            *values,
            *(numbers + hidden)[: len(boxes)],
        ]

    def save(index: int, *values: str) -> list[Any]:
        found = checked_draft(index, values)
        if not found.record:
            return [index, gr.skip(), reviewed(found), *[gr.skip()] * len(form)]
        store.save(found.record)
        following = store.next_unlabelled(index)
        return show(index if following is None else following)

    page.load(lambda: show(store.next_unlabelled() or 0), None, everything)
    back.click(lambda index: show(index - 1), position, everything)
    skip.click(lambda index: show(index + 1), position, everything)
    check.click(lambda index, *values: reviewed(checked_draft(index, values)), [position, *form], checked)
    accept.click(save, [position, *form], everything)
