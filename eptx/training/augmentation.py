"""Changes to a labelled problem that teach something its label alone doesn't."""

import random
import re
from dataclasses import replace

from ..algebra.infix import has_unknown
from ..algebra.operators import EQUALS
from ..algebra.system import Node, System, Unknown
from ..datasets_scripts import Problem
from ..records import Explanations
from .edits import Edit, edited

_SENTENCE = re.compile(r"\S.*?(?:(?<!Mr)(?<!Mrs)(?<!Ms)(?<!Dr)[.?!](?=\s|$)|$)")
_QUESTION = re.compile(r"\b(?:how|what|calculate|find|work out)\b[^.?!]*[.?]$", re.IGNORECASE)
_STEP_QUESTIONS = ("What is {}?", "What was {}?", "Find {}.", "Calculate {}.", "Work out {}.")
_COUNT = re.compile(r" ?\d+ (?!times|percent)[a-z]")
_VAGUE = ("some", "some", "several", "a few", "many", "a number of")


def blur_explanations(told: Explanations, rng: random.Random) -> Explanations:
    """Cuts about half of the phrases short, so that the text decides where a phrase is vague."""

    def blur(phrase: str) -> str:
        return " ".join(phrase.split()[: rng.randint(2, 4)]) if rng.random() < 0.5 else phrase

    return Explanations(tuple(each and blur(each) for each in told.numbers), tuple(map(blur, told.unknowns)))


def cut_sentence(problem: Problem, rng: random.Random) -> tuple[str, str] | None:
    """The text without its question or without a needed fact, and the reason to decline it.

    Mostly a number only turns vague, and a text that loses a fact keeps three sentences: shortness must be no sign.
    """
    text, sentences = problem.text, list(_SENTENCE.finditer(problem.text))
    if len(sentences) < 2 or text.count("?") != 1 or not text.endswith("?") or not problem.system:
        return None
    draw = rng.random()
    if draw < 0.25:
        return text[: sentences[-1].start()].rstrip(), "no question"
    if problem.system.candidates:
        return None
    needed = [problem.quantities[index] for index in sorted(problem.system.used_numbers())]
    # Without a later fact a story often stays whole, and merely has another answer.
    if draw < 0.45 and len(sentences) > 3 and needed and needed[0].start < sentences[0].end():
        return text[sentences[1].start() :], "missing facts"
    counts = [each for each in needed if each.text.isdecimal() and _COUNT.match(text, max(each.start - 1, 0))]
    if not counts:
        return None
    vague = rng.choice(counts)
    return text[: vague.start] + rng.choice(_VAGUE) + text[vague.end :], "missing facts"


def ask_for_step(problem: Problem, rng: random.Random) -> Problem:
    """The same story, with a question about one of its named steps."""
    system, question = problem.system, _QUESTION.search(problem.text)
    steps = [each for each in dict.fromkeys(system.nodes()) if each.name and not has_unknown(each)] if system else []
    if not (steps and question and problem.explanations) or problem.text.count("?") > 1:
        return problem
    step = rng.choice(steps)
    system = System((Node(EQUALS, Unknown(0), replace(step, name=None)),), 1)
    wording = rng.choice(_STEP_QUESTIONS).format(step.name)
    if question[0][0].islower():
        wording = wording[0].lower() + wording[1:]
    used = system.used_numbers()
    numbers = tuple(phrase if index in used else None for index, phrase in enumerate(problem.explanations[0].numbers))
    told = Explanations(numbers, (step.name or "",))
    return edited(problem, [Edit(*question.span(), wording)], system=system, explanations=(told,), asked=(0,), units=())
