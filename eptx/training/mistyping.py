"""An English problem as a pupil might type it: misspelt, without punctuation, or amid chatter."""

import random
import re
from collections import Counter

from ..datasets_scripts import Problem
from ..datasets_scripts.wordings import CLOSINGS, OPENINGS
from .edits import Edit, all_phrases, edited, is_in_candidate

_WORD = re.compile(r"\b[A-Za-z]{4,}\b")
_PUNCTUATION = re.compile(r"[.,?!](?=\s|$)|(?<=[a-z])['’](?=[st]\b)")
_KEYBOARD = "qwertyuiop", "asdfghjkl", "zxcvbnm"


def _misspelt(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at].lower(), word[at + 1 :]
    row = next(each for each in _KEYBOARD if letter in each)
    neighbour = row[abs(row.index(letter) - 1)]
    vowel = rng.choice("aeiou") if letter in "aeiou" else ""
    slips = "", letter * 2, neighbour, vowel
    return rng.choice([before + after[0] + letter + after[1:], *(before + slip + after for slip in slips)])


def _slips(problem: Problem, rng: random.Random) -> list[Edit]:
    """A word that a phrase copies stays whole at least once in the text."""
    words = list(_WORD.finditer(problem.text))
    left, copied = Counter(each[0].lower() for each in words), set(_WORD.findall(all_phrases(problem).lower()))
    edits = []
    for word in rng.sample(words, min(len(words), rng.randint(1, 3))):
        spelling = word[0].lower()
        left[spelling] -= 1
        if left[spelling] or spelling not in copied:
            edits.append(Edit(*word.span(), _misspelt(word[0], rng)))
    return edits


def mistype(problem: Problem, rng: random.Random) -> Problem:
    text = problem.text
    edits = _slips(problem, rng) if rng.random() < 0.75 else []
    if rng.random() < 0.35:
        edits += [Edit(*mark.span(), "") for mark in _PUNCTUATION.finditer(text)]
    if rng.random() < 0.2:
        edits.append(Edit(0, 0, f"{rng.choice(OPENINGS)} "))
    if rng.random() < 0.25 and text.endswith((".", "?")):
        edits.append(Edit(len(text), len(text), f" {rng.choice(CLOSINGS)}"))
    changed = edited(problem, [each for each in edits if not is_in_candidate(problem, each.start, each.end)])
    is_intact = [each.value for each in changed.quantities] == [each.value for each in problem.quantities]
    return changed if is_intact else problem
