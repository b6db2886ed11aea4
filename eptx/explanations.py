"""What each number and unknown of a problem means, or why a text is no problem for us."""

from dataclasses import dataclass

# Checkpoints store reasons by their place here: only append.
DECLINE_REASONS = {
    "no question": "the text seems to ask no question",
    "missing facts": "the text seems to lack a fact that the question needs",
    "other language": "the text seems to be in a language that the model doesn't read",
    "other mathematics": "the question seems to need more than arithmetic and algebra",
    "not mathematics": "the text seems not to be a math problem",
}


@dataclass(frozen=True)
class Explanations:
    numbers: tuple[str | None, ...]  # None: the number is irrelevant
    unknowns: tuple[str, ...]  # empty for a noun problem, whose unknowns are spans of the text
