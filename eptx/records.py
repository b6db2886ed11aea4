"""The plain records that pass between the folders."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from .algebra.program import Step
from .algebra.solver import Solution
from .algebra.system import Span, System
from .reading.quantities import Choice, Quantity

Triple = tuple[int, int, int]  # a step as the decoder's choices: operator, operand, operand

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


class Role(Enum):
    """What a phrase is for."""

    NUMBER = auto()
    UNKNOWN = auto()
    STEP = auto()
    UNIT = auto()  # of an unknown


class Slot(NamedTuple):
    row: int  # the problem's, in its batch
    role: Role
    place: int  # which number, unknown or step


@dataclass(frozen=True)
class Tokens:
    """A sequence for the encoder, and which of its tokens stand for each number and unknown."""

    ids: list[int]
    numbers: list[Span]  # (0, 0) for a number that is left out
    unknowns: list[Span]
    first_segment: int | None = None  # its length, if there are two


@dataclass(frozen=True)
class Reading:
    text: str
    quantities: tuple[Quantity, ...]
    tokens: Tokens
    offsets: list[Span]  # each token's characters; empty for special tokens and white space
    choices: tuple[Choice, ...] = ()
    doubts: tuple[str, ...] = ()  # what the reader could not account for


@dataclass(frozen=True)
class Label:
    """What one problem teaches. Whatever is None or empty teaches nothing."""

    system: System | None = None
    asked: tuple[int, ...] = ()
    decline: str | None = None
    phrases: tuple[list[int] | None, ...] = ()  # token ids for the numbers, then the unknowns; [] skips a number
    recombined: Tokens | None = None
    recombined_system: System | None = None  # differs from `system` where explanations were edited
    units: tuple[list[int] | None, ...] = ()  # token ids for each unknown's; [] is no unit
    step_names: dict[str | None, list[int]] = field(default_factory=dict)  # token ids for the names in `system`


@dataclass
class Proposal:
    system: System
    steps: tuple[Triple, ...]
    log_probs: dict[str, float]  # by what the decoder read: "both", "text" or "explanations"
    hints: dict[str, float] = field(default_factory=dict)  # for a draft, what phase 1's other heads think of it
    program: tuple[Step, ...] = ()  # what `steps` stand for
    # These two are kept once they are known, since a proposal is ranked several times.
    solution: Solution | None = None
    traits: dict[str, float] | None = None  # the ranking's features that the program and the text alone decide


@dataclass
class Prediction:
    reading: Reading
    proposals: list[Proposal]
    explanations: Explanations | None = None
    asked_logits: list[float] = field(default_factory=list)  # for each unknown, whether the question wants it
    units: list[str] = field(default_factory=list)  # for each unknown, as after a plural ("cups", "$"); "" if in doubt
    decline: dict[str, float] = field(default_factory=dict)  # the chance of each reason to give no answer
    drafts: list[Proposal] = field(default_factory=list)  # programs from the text alone
    edited: bool = False  # the caller's explanations are not the model's own
    count_log_prob: float = 0.0
    message: str | None = None  # why there are no proposals
    names: tuple[str, ...] = ()  # the unknowns' own letters, in written maths
    is_written_maths: bool = False  # the reader parsed the one proposal, and no model ran

    @property
    def doubt(self) -> float:
        """The chance that the text should get no answer."""
        return min(sum(self.decline.values()), 1.0)
