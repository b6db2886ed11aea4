"""What a model makes of one problem, before anything is solved."""

from dataclasses import dataclass, field

from .algebra.solver import Solution
from .algebra.system import System
from .explanations import Explanations
from .layers.inputs import Reading
from .layers.operands import Triple


@dataclass
class Proposal:
    system: System
    steps: tuple[Triple, ...]
    log_probs: dict[str, float]  # by what the decoder read: "both", "text" or "explanations"
    hints: dict[str, float] = field(default_factory=dict)  # for a draft, what phase 1's other heads think of it
    solution: Solution | None = None  # kept once it is known


@dataclass
class Prediction:
    reading: Reading
    proposals: list[Proposal]
    explanations: Explanations | None = None
    asked_logits: list[float] = field(default_factory=list)  # for each unknown, whether the question wants it
    decline: dict[str, float] = field(default_factory=dict)  # the chance of each reason to give no answer
    drafts: list[Proposal] = field(default_factory=list)  # programs from the text alone
    edited: bool = False  # the caller's explanations are not the model's own
    count_log_prob: float = 0.0
    message: str | None = None  # why there are no proposals
