"""Problems to tensors and phrases back to text, for both models. It is saved beside the model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from transformers import PreTrainedTokenizerBase, ProcessorMixin

from .algebra.infix import format_value
from .algebra.system import Span, System
from .layers.inputs import TokenBatch
from .reading.quantities import PlainText, ProblemText, Quantity, Rewrite, read_problem
from .reading.rewriting import Rewritten
from .records import Explanations, Label, Reading, Tokens

_LOOSE_SPACE = re.compile(
    r" (?=[,.%)?!:;/-])|(?<=[$£€(/-]) | (?=['’] s\b)|(?<=['’]) (?=[st]\b)|(?<=\d[.,:]) (?=\d)|(?<=s) (?=['’])"
)
_NUMBER_IN_WORDS = re.compile(r"[A-Za-z]+(?:,?[ -][A-Za-z]+)+")


def _token_span(offsets: Sequence[Span], start: int, end: int) -> Span:
    inside = [index for index, (left, right) in enumerate(offsets) if left < end and start < right]
    return (inside[0], inside[-1] + 1) if inside else (0, 0)


def _in_digits(plain: PlainText, quantities: Sequence[Quantity]) -> PlainText:
    """Shown "eight hundred forty-nine", a model tends to multiply by a hundred."""
    edits = [
        Rewrite(*span, str(each.value))
        for each, span in zip(quantities, plain.spans, strict=True)
        if each.value.denominator == 1 and not each.clock and _NUMBER_IN_WORDS.fullmatch(plain.text[slice(*span)])
    ]
    if not edits:
        return plain
    in_digits = Rewritten(plain.text, edits)
    return PlainText(plain.original, plain.then(edits).rewrites, [in_digits.to_plain(*span) for span in plain.spans])


class ProblemBatch(dict[str, Any]):
    def to(self, device: Any, non_blocking: bool = False) -> "ProblemBatch":
        return ProblemBatch(self, tokens=self["tokens"].to(device, non_blocking))


class EPTXProcessor(ProcessorMixin):
    """The templates recombine explanations into a problem; the defaults are the paper's.

    `instruction` stands before each text.
    """

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        number_template: str = "{phrase} is a number {text}.",
        unknown_template: str = "What is {phrase}?",
        instruction: str = "",
        long_numbers_in_digits: bool = False,
        **kwargs: Any,
    ) -> None:
        self.instruction = instruction
        self.long_numbers_in_digits = long_numbers_in_digits
        self.number_template = number_template
        self.unknown_template = unknown_template
        self.auto_map = {"AutoProcessor": "processing_eptx.EPTXProcessor"}  # for a load without `import eptx`
        super().__init__(tokenizer)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing, or a save would try to copy the package's source (see hub/saving.py)."""

    def _tokenize(self, text: str, special: bool = True) -> tuple[list[int], list[Span]]:
        # A user's "[SEP]" is text, and the models state their own limits on length.
        encoding = self.tokenizer(
            text, add_special_tokens=special, return_offsets_mapping=True, split_special_tokens=True, verbose=False
        )
        offsets = [(end - len(text[start:end].lstrip()), end) for start, end in encoding["offset_mapping"]]
        for index, token in enumerate(encoding.tokens()):
            if token == "▁":  # a lone word marker is given the next token's first character
                offsets[index] = (0, 0)
        return encoding["input_ids"], offsets

    def read(self, text: str | ProblemText, quantities: Sequence[Quantity] | None = None) -> Reading:
        """`quantities` are a label's, where it splits what the reader joins."""
        problem = read_problem(text) if isinstance(text, str) else text
        text, plain = problem.text, problem.plain()
        if quantities is None:
            quantities = problem.quantities
        elif tuple(quantities) != problem.quantities:
            plain = PlainText(text, (), [(each.start, each.end) for each in quantities])
        if self.long_numbers_in_digits:
            plain = _in_digits(plain, quantities)
        ids, offsets = self._tokenize(self.instruction + plain.text)
        if shift := len(self.instruction):
            offsets = [(start - shift, end - shift) if start >= shift else (0, 0) for start, end in offsets]
        spans = [_token_span(offsets, *span) for span in plain.spans]
        if plain.rewrites:
            offsets = [plain.to_original(start, end) if start < end else (0, 0) for start, end in offsets]
        return Reading(text, tuple(quantities), Tokens(ids, spans, []), offsets, problem.choices, problem.doubts)

    def recombine(self, reading: Reading, explanations: Explanations) -> Tokens:
        """The problem as its explanations tell it. A number is marked at its value, an unknown at "what"."""
        text = ""
        marks: list[Span] = []
        as_typed = "{text}" in self.number_template
        before, _, after = self.number_template.partition("{text}" if as_typed else "{value}")
        # The paper's authors average a number's own tokens with the word "number" before them.
        lead = len("number ") if as_typed and before.endswith("number ") else 0
        for quantity, phrase in zip(reading.quantities, explanations.numbers, strict=True):
            if not phrase:
                marks.append((0, 0))
                continue
            text += before.replace("{phrase}", phrase)
            value = quantity.text if as_typed or quantity.clock else format_value(quantity.value)
            marks.append((len(text) - lead, len(text) + len(value)))
            text += f"{value}{after.replace('{phrase}', phrase)} "
        for phrase in explanations.unknowns:
            marks.append((len(text), len(text) + 1))
            text += f"{self.unknown_template.replace('{phrase}', phrase)} "
        ids, offsets = self._tokenize(text.rstrip())
        spans = [_token_span(offsets, *mark) for mark in marks]
        return Tokens(ids, spans[: len(reading.quantities)], spans[len(reading.quantities) :])

    def phrase_ids(self, phrase: str) -> list[int]:
        return self._tokenize(phrase, special=False)[0]

    def phrase_text(self, token_ids: list[int]) -> str:
        text = self.tokenizer.decode(token_ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return _LOOSE_SPACE.sub("", text).replace("##", "").strip()

    def label(
        self,
        reading: Reading,
        system: System,
        explanations: Explanations | None = None,
        asked: tuple[int, ...] = (),
        units: Sequence[str | None] = (),
    ) -> Label:
        """A solved problem as a training label. A unit is None where it is not labelled."""
        label = Label(
            system,
            asked,
            units=tuple(None if each is None else self.phrase_ids(each) for each in units),
            step_names={each.name: self.phrase_ids(each.name) for each in system.nodes() if each.name},
        )
        if explanations is None:
            return label
        used = system.used_numbers()
        phrases = [*explanations.numbers, *explanations.unknowns]
        needed = [index in used or index >= len(explanations.numbers) for index in range(len(phrases))]
        # A phrase that is missing or repeated is a gap in the label, not something to imitate.
        is_sound = [
            phrase not in phrases[:index] if phrase else not needed[index] for index, phrase in enumerate(phrases)
        ]
        targets = tuple(
            self.phrase_ids(each or "") if sound else None for each, sound in zip(phrases, is_sound, strict=True)
        )
        if not all(phrase for phrase, is_needed in zip(phrases, needed, strict=True) if is_needed):
            return replace(label, phrases=targets)
        return replace(
            label, phrases=targets, recombined=self.recombine(reading, explanations), recombined_system=system
        )

    def __call__(
        self,
        text: str | Sequence[str | Reading],
        labels: Sequence[Label] | None = None,
        *,
        return_tensors: str = "pt",
        padding: bool | str = True,
    ) -> ProblemBatch:
        """The arguments of a model's `generate` or, with `labels`, its `forward`: always padded PyTorch tensors."""
        if return_tensors != "pt" or padding not in (True, "longest"):
            raise ValueError('the processor only gives return_tensors="pt" with padding=True')
        readings = [
            self.read(each) if isinstance(each, str) else each for each in ([text] if isinstance(text, str) else text)
        ]
        tokens = TokenBatch.of([each.tokens for each in readings], self.tokenizer.pad_token_id)
        batch = ProblemBatch(tokens=tokens, readings=readings)
        if labels is not None:
            batch["labels"] = list(labels)
        return batch
