"""Edits of a problem's explanations, with the equations that should follow them."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..algebra.operators import ADD, SUBTRACT
from ..algebra.system import Node, Number, System
from ..records import Explanations
from .problem import Rephrasing
from .wordings import GAINS, LOSSES, OPPOSITE, OPPOSITES

_COMPARISON = re.compile(rf"\b(?:{OPPOSITE})\b(?=.*\bthan\b)")
_AT_FIRST = re.compile(r"\b(?:at first|initial|original|start|before|begin)")


class Verbs(NamedTuple):
    gains: Sequence[str]
    losses: Sequence[str]


TRAINED_VERBS = Verbs(GAINS, LOSSES)
_GAIN, _LOSS = (re.compile(rf"\b(?:{'|'.join(sorted(each, key=len, reverse=True))})\b") for each in TRAINED_VERBS)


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


def with_sign_reversed(system: System, number: Number) -> System:
    """Subtracts `number` where it was added, and the reverse."""

    def reverse(node: Node) -> Node:
        if node.operator is ADD and number in (node.left, node.right):
            return Node(SUBTRACT, node.right if node.left == number else node.left, number, node.name)
        if node.operator is SUBTRACT and node.right == number:
            return Node(ADD, node.left, number, node.name)
        return node

    return system.map_nodes(reverse)


def reversible_numbers(system: System) -> list[int]:
    """Those that are used once, to be added or subtracted."""
    once = [leaf for leaf, uses in Counter(system.leaves()).items() if uses == 1 and isinstance(leaf, Number)]
    return sorted(each.index for each in once if with_sign_reversed(system, each) != system)


def rephrased(
    system: System, told: Explanations, rephrasing: Rephrasing, reverses: bool
) -> tuple[System, Explanations]:
    numbers = list(told.numbers)
    numbers[rephrasing.number] = rephrasing.opposite if reverses else rephrasing.same
    if reverses:
        system = with_sign_reversed(system, Number(rephrasing.number))
    return system, replace(told, numbers=tuple(numbers))


def _other_phrases(phrase: str, is_added: bool, asked: str, verbs: Verbs, rng: random.Random) -> tuple[str, str] | None:
    """One with the same sense, and one with the opposite."""
    if comparison := _COMPARISON.search(phrase):
        return phrase, phrase[: comparison.start()] + OPPOSITES[comparison[0]] + phrase[comparison.end() :]
    gain, loss = _GAIN.search(phrase), _LOSS.search(phrase)
    verb = loss or gain
    if not verb or _AT_FIRST.search(phrase) or verb[0] in asked:  # in "the total sold", selling adds
        return None
    adds_a_gain = not _AT_FIRST.search(asked)  # working backwards, a gain is subtracted
    if (is_added == adds_a_gain) != (verb is gain):
        return None
    same, opposite = (verbs.losses, verbs.gains) if loss else (verbs.gains, verbs.losses)
    return phrase[: verb.start()] + rng.choice(same), phrase[: verb.start()] + rng.choice(opposite)


def rephrase_by_rule(
    system: System, told: Explanations, rng: random.Random, verbs: Verbs = TRAINED_VERBS
) -> Rephrasing | None:
    """ "The ducks that fly off" become those that "leave" or "arrive", and "more than" becomes "fewer than"."""
    asked, found = " ".join(told.unknowns).lower(), []
    for index in reversible_numbers(system):
        is_added = any(each.operator is ADD and Number(index) in (each.left, each.right) for each in system.nodes())
        if phrases := _other_phrases((told.numbers[index] or "").lower(), is_added, asked, verbs, rng):
            found.append(Rephrasing(index, *phrases))
    return rng.choice(found) if found else None
