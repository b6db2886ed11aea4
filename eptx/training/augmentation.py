"""Changes to a labelled problem that teach something its label alone doesn't."""

import random
import re
from dataclasses import replace

from ..algebra.system import Number, System
from ..datasets_scripts import Problem
from ..records import Explanations

_SENTENCE = re.compile(r"\S.*?(?:(?<!Mr)(?<!Mrs)(?<!Ms)(?<!Dr)[.?!](?=\s|$)|$)")


def swap_explanations(system: System, told: Explanations, rng: random.Random) -> tuple[System, Explanations]:
    """Two numbers trade their phrases and their places in the equations, so that phrases outrank the text."""
    explained = [index for index, phrase in enumerate(told.numbers) if phrase]
    if len(explained) < 2:
        return system, told
    first, second = rng.sample(explained, 2)
    other = {first: second, second: first}
    swapped = system.map_leaves(
        lambda leaf: Number(other.get(leaf.index, leaf.index)) if isinstance(leaf, Number) else leaf
    )
    return swapped, replace(told, numbers=tuple(told.numbers[other.get(i, i)] for i in range(len(told.numbers))))


def blur_explanations(told: Explanations, rng: random.Random) -> Explanations:
    """Cuts about half of the phrases short, so that the text decides where a phrase is vague."""

    def blur(phrase: str) -> str:
        return " ".join(phrase.split()[: rng.randint(2, 4)]) if rng.random() < 0.5 else phrase

    return Explanations(tuple(each and blur(each) for each in told.numbers), tuple(map(blur, told.unknowns)))


def cut_sentence(problem: Problem, rng: random.Random) -> tuple[str, str] | None:
    """The text without its question or without a needed fact, and the reason to decline it."""
    sentences = list(_SENTENCE.finditer(problem.text))
    if len(sentences) < 3 or problem.text.count("?") != 1 or not problem.text.endswith("?") or not problem.system:
        return None
    if rng.random() < 0.3:
        return problem.text[: sentences[-1].start()].rstrip(), "no question"
    needed = [problem.quantities[index] for index in problem.system.used_numbers()]
    facts = [each for each in sentences[:-1] if any(each.start() <= number.start < each.end() for number in needed)]
    if not facts or problem.system.candidates:
        return None
    dropped = rng.choice(facts)
    return problem.text[: dropped.start()] + problem.text[dropped.end() :].lstrip(), "missing facts"
