"""Step through a file of problems, and save a checked label for each."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import gradio as gr

from ..answering.verdict import Verdict, judge
from ..datasets_scripts.labels import LabelError
from ..engine.batching import predict
from ..reading.quantities import read_quantities
from ..records import DECLINE_REASONS
from ..training.build import obstacle
from . import drafts, label_markup
from .drafts import NONE, Draft
from .label_store import Conflict, LabelStore, Record
from .labelling import Review, review
from .markup import notice
from .solvers import Solver, gets_phrases, model_for
from .widgets import Updates, box_updates, phrase_boxes, scroll_to, showing

_FIELDS = {
    "unknowns": ("Unknowns", 2, "One a line, as x: its phrase. For a noun answer, the candidates."),
    "steps": ("Steps", 2, "Optional. One a line, as s1 = 9 - 2: its phrase."),
    "equations": ("Equations", 2, "One a line. A candidate goes in {braces}."),
    "asked": ("Asked", 1, "Such as x. For a noun: ord -1 (largest), ord 1 or find 2."),
    "unit": ("Unit of the answer", 1, f"Optional. Such as pens or $, or {NONE} for none."),
}
# Gradio reloads the page when it has lost the server, so the form is also kept in the tab's own storage.
_NOTE_EDITS = f"""(carried, ...values) => {{
    if (!carried) return
    const checked = JSON.parse(carried).row.typed, names = {json.dumps([*_FIELDS, "decline"])}
    const phrases = values.slice(0, -names.length), fields = values.slice(-names.length)
    const isEdited = names.some((name, i) => checked[name] !== (fields[i] ?? ''))
        || phrases.some((phrase, i) => (checked.number_phrases[i] ?? '') !== (phrase ?? ''))
    document.body.classList.toggle('is-edited', isEdited)
    sessionStorage.setItem('eptx-label', JSON.stringify([carried, ...values]))
}}"""
_RECALL = """(...blank) => {
    const kept = JSON.parse(sessionStorage.getItem('eptx-label'))
    return kept?.length === blank.length ? kept : blank
}"""


@dataclass
class _Row:
    opened: Draft  # what the form started from
    typed: Draft
    saved: Record | None  # the file's label at that time, which is the only one that a save may replace
    doubt: str | None = None  # why the model is unsure of `opened`, if that is its proposal
    is_proposal: bool = True

    @property
    def is_edited(self) -> bool:
        return self.typed != self.opened

    @property
    def source(self) -> str:
        if self.is_edited:
            return "Your edits, not saved yet."
        if not self.is_proposal:
            return "The saved label."
        if self.saved:
            return "The model's proposal: the saved label has no equations that can be used."
        return "The model's proposal: read it before you accept."


@dataclass
class _Desk:
    """All that one browser tab is working on. It travels with the form, so the server may restart at any time."""

    row: _Row
    set_aside: dict[str, _Row] = field(default_factory=dict)  # by text: rows that were edited, but not saved

    def edited_rows(self) -> dict[str, _Row]:
        return self.set_aside | ({self.row.opened.text: self.row} if self.row.is_edited else {})

    @classmethod
    def from_json(cls, carried: str) -> "_Desk":
        def row(fields: dict[str, Any]) -> _Row:
            return _Row(Draft(**fields.pop("opened")), Draft(**fields.pop("typed")), **fields)

        desk = json.loads(carried)
        return cls(row(desk["row"]), {text: row(each) for text, each in desk["set_aside"].items()})


class LabelTab:
    def __init__(self, page: gr.Blocks, store: LabelStore, solve: Solver) -> None:
        self._store, self._model_for = store, partial(model_for, solve)
        self._carried = gr.Textbox(visible=False)
        self._heading = gr.HTML(elem_id="label-heading")
        with gr.Row():
            with gr.Column():
                self._numbers = phrase_boxes(self._model_for(store.texts[0]).config.max_numbers, "label-number")
                self._fields = {
                    name: gr.Textbox(label=label, info=hint, lines=lines, elem_id=f"label-{name}")
                    for name, (label, lines, hint) in _FIELDS.items()
                }
            with gr.Column():
                self._fields["decline"] = gr.Radio(
                    [("no: it has an answer", ""), *((each, each) for each in DECLINE_REASONS)],
                    label="Decline",
                    info="For a text that should get no answer. Only the reason is saved.",
                    elem_id="label-decline",
                )
                self._review = gr.HTML(elem_id="label-review")
                gr.HTML(notice("plain", "Edited, and not checked yet"), elem_id="label-edited")
                accept = gr.Button("Accept and save", variant="primary")
                with gr.Row():
                    back, skip, check = (gr.Button(name, min_width=80) for name in ("Previous", "Skip", "Check"))
        self._form = [self._carried, *self._numbers, *self._fields.values()]
        self._wire(
            page, {back: partial(self._move, -1), skip: partial(self._move, 1), check: self._check, accept: self._save}
        )

    def _wire(self, page: gr.Blocks, actions: dict[gr.Button, Callable[[_Desk], Updates]]) -> None:
        form, outputs = self._form, [self._heading, self._review, *self._form]
        gr.on([each.change for each in form[1:]], None, form, js=_NOTE_EDITS)
        self._heading.change(None, js=scroll_to("#label-heading"))
        events = [page.load(self._resume, form, outputs, js=_RECALL, show_progress="hidden")]
        for button, action in actions.items():
            events.append(button.click(self._handler(action), form, outputs, show_progress="hidden"))
        failed = showing(notice("unsolved", "Not saved", "The server failed: its terminal says why."))
        for event in events:
            event.failure(None, None, self._review, js=failed)
            event.success(None, form, js=_NOTE_EDITS)

    def _desk(self, values: Sequence[str | None]) -> _Desk:
        form = {box: value or "" for box, value in zip(self._form, values, strict=True)}
        desk = _Desk.from_json(form[self._carried])
        phrases = list(desk.row.opened.number_phrases)
        for place, box in enumerate(self._numbers[: len(phrases)]):
            phrases[place] = form[box]
        fields: dict[str, Any] = {name: form[box] for name, box in self._fields.items()}
        desk.row.typed = replace(desk.row.opened, number_phrases=phrases, **fields)
        return desk

    def _handler(self, action: Callable[[_Desk], Updates]) -> Callable[..., Updates]:
        def handle(*values: str | None) -> Updates:
            if not values[0]:
                return self._resume(*values)
            desk = self._desk(values)
            if desk.row.opened.text not in self._store.texts:
                reason = "This problem is not in the file that is now being labelled. Reload the page."
                return self._stay(desk, notice("unsolved", "Not saved", reason))
            try:
                return action(desk)
            except (OSError, ValueError) as error:
                return self._stay(desk, notice("unsolved", "Not saved", str(error), "What you typed is still here."))

        return handle

    def _stay(self, desk: _Desk, html: str) -> Updates:
        return {self._carried: json.dumps(asdict(desk)), self._review: html}

    def _resume(self, *values: str | None) -> Updates:
        """At the row that this tab was editing before a reload, or else at the first without a label."""
        texts, edited = self._store.texts, {}
        if values[0]:
            edited = {text: row for text, row in self._desk(values).edited_rows().items() if text in texts}
        try:
            index = texts.index(list(edited)[-1]) if edited else self._store.next_unlabelled()
            return self._show(index or 0, edited)
        except (OSError, ValueError) as error:
            return {self._heading: notice("unsolved", "The labels can't be read", str(error))}

    def _propose(self, text: str) -> Verdict:
        model = self._model_for(text)
        return judge(predict(model, [text])[0], model.config)

    def _open(self, text: str, saved: Record | None) -> _Row:
        if saved and (saved.get("equations") or saved.get("decline")):
            with suppress(LabelError):
                draft = drafts.from_record(text, saved)
                return _Row(draft, draft, saved, is_proposal=False)
        verdict = self._propose(text)
        draft = drafts.from_verdict(verdict)
        return _Row(draft, draft, saved, doubt=verdict.message)

    def _reviewed(self, row: _Row) -> Review:
        model = self._model_for(row.typed.text)
        found = review(
            row.typed, row.saved, partial(obstacle, model=model), needs_phrases=gets_phrases(model, row.typed.text)
        )
        is_unchanged = (row.typed.steps, row.typed.equations) == (row.opened.steps, row.opened.equations)
        if row.doubt and is_unchanged and not row.typed.decline:
            found.warnings.append(f"The model is unsure of its proposal: {row.doubt}.")
        return found

    def _show(self, index: int, set_aside: dict[str, _Row]) -> Updates:
        store = self._store
        index %= len(store.texts)
        text, saved = store.texts[index], store.records()
        row = set_aside.pop(text, None) or self._open(text, saved.get(text))
        progress = label_markup.Progress(
            index, len(store.texts), sum(each in saved for each in store.texts), len(set_aside), store.path.name
        )
        quantities = read_quantities(text)
        labels = [f"{each.text} means" for each in quantities]
        return {
            self._carried: json.dumps(asdict(_Desk(row, set_aside))),
            self._heading: label_markup.heading(text, quantities, progress, row.source),
            self._review: label_markup.reviewed(self._reviewed(row)),
            **box_updates(self._numbers, list(zip(labels, row.typed.number_phrases, strict=True))),
            **{box: getattr(row.typed, name) for name, box in self._fields.items()},
        }

    def _move(self, step: int, desk: _Desk) -> Updates:
        return self._show(self._store.texts.index(desk.row.opened.text) + step, desk.edited_rows())

    def _check(self, desk: _Desk) -> Updates:
        return self._stay(desk, label_markup.reviewed(self._reviewed(desk.row)))

    def _save(self, desk: _Desk) -> Updates:
        found = self._reviewed(desk.row)
        if not found.record:
            return self._stay(desk, label_markup.reviewed(found))
        try:
            self._store.save(found.record, replaces=desk.row.saved)
        except Conflict as conflict:
            desk.row.saved = conflict.current  # now that it has been shown, a second Accept replaces it
            return self._stay(desk, label_markup.conflict(conflict.current))
        index = self._store.texts.index(desk.row.opened.text)
        following = self._store.next_unlabelled(index)
        return self._show(index if following is None else following, desk.set_aside)
