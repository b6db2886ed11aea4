"""Feedback on someone's own working: right, slip, wrong, unfinished or unchecked."""

from ...algebra.system import leaves
from ..verdict import Verdict
from .letters import LetterFollower
from .lines import read_chains
from .marking import Feedback, Marker, Wording, feedback
from .reference import Reference

__all__ = ["MAX_CHARACTERS", "MAX_NUMBERS", "Feedback", "Wording", "feedback_on"]

MAX_CHARACTERS = 4000
MAX_NUMBERS = 150


def feedback_on(work: str, verdict: Verdict, wording: Wording) -> Feedback:
    best, reading = verdict.best, verdict.prediction.reading
    if verdict.status != "solved" or not best:
        cause = "is unsure of its own answer" if verdict.answers else "has no answer of its own"
        return feedback("unchecked", f"the solver {cause}, so the working was not checked")
    if len(work) > MAX_CHARACTERS:
        return feedback("unchecked", f"the working is too long: the limit is {MAX_CHARACTERS} characters")
    chains = read_chains(work, reading.text)
    if sum(len(list(leaves(side.expression))) for chain in chains for side in chain.sides) > MAX_NUMBERS:
        return feedback("unchecked", f"the working is too long: the limit is {MAX_NUMBERS} numbers")

    follower = LetterFollower(Reference(best.system, reading, best.roots, verdict.asked))
    for chain in chains:
        if chain.sides:
            follower.follow(chain)
    unread = [chain.line for chain in chains if not chain.sides]
    return Marker(work, follower, unread, wording, verdict.answers).mark()
