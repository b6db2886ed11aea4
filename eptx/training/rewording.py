"""A problem told anew, with its label kept true, so that a model can't learn it by heart."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ..algebra.nonlinear import is_negative
from ..algebra.operators import ORD
from ..algebra.solver import solve
from ..algebra.system import Constant, Number, Query, leaves
from ..datasets_scripts import Problem
from ..datasets_scripts.explanation_edits import reversible_numbers, with_sign_reversed
from ..datasets_scripts.wordings import ASKED_END, DIRECTION, OPPOSITE, OPPOSITES, STYLES
from ..reading.quantities import Quantity
from ..records import Explanations
from .edits import Edit, all_phrases, edited, is_in_candidate

_CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b")
_LAST_SENTENCE = re.compile(r"(?:[^.?!]|[.?!](?=\S))*.?$")
_OPENING = re.compile(r"[A-Z][^.?!]{15,}[a-z]{3}\. (?=[A-Z])")
_KEPT_VALUES = {0, 1, 2, 12, 60, 100}  # a label may use these where it means the constant


def _is_sensible(problem: Problem) -> bool:
    assert problem.system
    roots = solve(problem.system, [each.value for each in problem.quantities]).roots
    return any(not any(map(is_negative, root)) for root in roots)


def renumber(problem: Problem, rng: random.Random) -> Problem:
    """Other whole numbers of about the same size, in the same order of size."""
    system = problem.system
    assert system
    asked = leaves(system.query.operand) if system.query else ()
    kept = set(map(Fraction, [*_KEPT_VALUES, *re.findall(r"\d+", all_phrases(problem))]))
    kept |= {problem.quantities[leaf.index].value for leaf in asked if isinstance(leaf, Number)}
    kept |= {
        each.value
        for each in problem.quantities
        if each.ordinal or not each.text.isdecimal() or is_in_candidate(problem, each.start, each.end)
    }
    if system.query and system.query.operator is not ORD:  # `find` needs one exact value
        return problem
    old = sorted({each.value for each in problem.quantities} - kept)
    steps = [10 ** min(len(str(each)) - len(str(each).rstrip("0")), len(str(each)) - 1) for each in old]
    new = [round(each * rng.uniform(0.6, 1.5) / step) * step for each, step in zip(old, steps, strict=True)]
    if len(set(new) - kept) < len(old):
        return problem
    values = dict(zip(old, sorted(new), strict=True))
    edits = [Edit(each.start, each.end, str(values[each.value])) for each in problem.quantities if each.value in values]
    changed = edited(problem, edits)
    return changed if _is_sensible(changed) or not _is_sensible(problem) else problem


def reverse_question(problem: Problem) -> Problem:
    """Asks for the other end of the order: the fewest, where it was the most."""
    system = problem.system
    if not (system and system.query and system.query.operator is ORD):
        return problem
    question = _LAST_SENTENCE.search(problem.text)
    assert question
    words, rank = list(ASKED_END.finditer(problem.text, question.start())), system.query.operand
    if len(words) != 1 or is_in_candidate(problem, *words[0].span()) or not isinstance(rank, Constant | Number):
        return problem
    value = -(rank.value if isinstance(rank, Constant) else problem.quantities[rank.index].value)
    query = Query(ORD, Constant(value))
    return edited(problem, [Edit(*words[0].span(), OPPOSITES[words[0][0]])], system=replace(system, query=query))


def _direction(text: str, difference: Quantity) -> re.Match[str] | None:
    """The words that make a number a difference, unless it ends a compound such as "3 feet 2 inches"."""
    match = DIRECTION.match(text, difference.end)
    if not match:
        return None
    if match["korean"]:
        return match if text.endswith("보다 ", 0, difference.start) else None
    return None if re.search(r"\d \w+ $", text[: difference.start]) else match


def reverse_relation(problem: Problem, rng: random.Random) -> Problem:
    """Turns one "5 more than" into "5 fewer than", or back."""
    system, text = problem.system, problem.text
    assert system
    directions = {index: match for index, each in enumerate(problem.quantities) if (match := _direction(text, each))}
    reversible = reversible_numbers(system) if directions else []
    found = [(index, directions[index]) for index in reversible if index in directions]
    if not found or (system.query and system.query.operator is not ORD):
        return problem
    index, match = rng.choice(found)
    word, span = match[match.lastindex or 0], match.span(match.lastindex or 0)
    reversed_system = with_sign_reversed(system, Number(index))
    told = []
    for each in problem.explanations:
        phrase = each.numbers[index] or ""
        if set(re.findall(rf"\b(?:{OPPOSITE}|extra|additional|excess|minus)\b", phrase)) - {word}:
            return problem
        phrase = re.sub(rf"\b{word}\b", OPPOSITES[word], phrase)
        told.append(replace(each, numbers=(*each.numbers[:index], phrase, *each.numbers[index + 1 :])))
    if is_in_candidate(problem, *span):
        return problem
    changed = edited(problem, [Edit(*span, OPPOSITES[word])], system=reversed_system, explanations=tuple(told))
    return changed if _is_sensible(changed) else problem


def restyle(problem: Problem, rng: random.Random) -> Problem:
    """Other endings, levels of politeness and spacing for a Korean text."""
    for pattern, replacements in STYLES:
        replacement = rng.choice(replacements)
        spans = [each.span() for each in pattern.finditer(problem.text)]
        if spans and rng.random() < 0.5 and not any(is_in_candidate(problem, a - 1, b + 1) for a, b in spans):
            problem = edited(problem, [Edit(*span, replacement) for span in spans])
    return problem


class Scenes:
    """Opening sentences that only set a scene. Before another problem, one teaches the model to read past it."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        openings = ((each, _OPENING.match(each.text)) for each in problems if each.quantities and not each.decline)
        self.sentences = sorted(
            {found[0] for each, found in openings if found and found.end() <= each.quantities[0].start}
        )

    def ramble(self, problem: Problem, rng: random.Random) -> Problem:
        if not self.sentences or (problem.system and problem.system.candidates):
            return problem
        return edited(problem, [Edit(0, 0, "".join(rng.choices(self.sentences, k=rng.randint(1, 2))))])


def _korean_kinds(problem: Problem) -> dict[str, object]:
    """A particle's form depends on the noun's final consonant (none, ㄹ or another), and its sense on what is asked."""
    spans = problem.system.candidates if problem.system else ()
    nouns = [problem.text[start:end] for start, end in spans]
    asked = next((word for word in ("누", "어디", "언제") if word in problem.text[-30:]), None)
    finals = {noun: (ord(noun[-1]) - ord("가")) % 28 for noun in nouns if re.fullmatch("[가-힣][가-힣 ]+", noun)}
    return {noun: (asked, final if final in (0, 8) else 1) for noun, final in finals.items()}


class Names:
    """The names in a training set, grouped so that any of a kind can stand for another."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        common = {word for each in problems for word in re.findall(r"\b[a-z]+", each.text)}
        pronouns: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.pools: defaultdict[object, list[str]] = defaultdict(list)
        for problem in problems:
            names = {word for word in _CAPITALISED.findall(problem.text) if word.lower() not in common}
            # A lone capitalised word that opens a story about "he" or "she" is a person.
            if len(names) == 1 and problem.text.startswith(name := names.pop()):
                pronouns[name].update(re.findall(r"\b(?:he|she)\b", problem.text.lower()))
            for noun, kind in _korean_kinds(problem).items():
                self.pools[kind].append(noun)
        self.english: dict[str, object] = {name: min(seen) for name, seen in pronouns.items() if len(seen) == 1}
        for name, kind in self.english.items():
            self.pools[kind].append(name)
        self.pools = defaultdict(list, {kind: sorted(set(pool)) for kind, pool in self.pools.items()})

    def rename(self, problem: Problem, rng: random.Random) -> Problem:
        text = problem.text
        kinds = {word: self.english[word] for word in _CAPITALISED.findall(text) if word in self.english}
        kinds |= _korean_kinds(problem)
        names = {old: rng.choice(self.pools[kind]) for old, kind in kinds.items()}
        words = [*names, *names.values()]
        is_mixed = any(each in other for i, each in enumerate(words) for j, other in enumerate(words) if i != j)
        if not names or is_mixed or any(new in text for new in names.values()):
            return problem
        found = re.finditer(rf"(?<![a-z가-힣])(?:{'|'.join(names)})(?![a-z])", text)
        edits = [Edit(*each.span(), names[each[0]]) for each in found]
        assert problem.system
        if any(each.start < end < each.end for each in edits for span in problem.system.candidates for end in span):
            return problem

        def renamed(phrase: str) -> str:
            return re.sub(r"[a-z]+", lambda word: names.get(word[0].title(), word[0]).lower(), phrase.lower())

        told = tuple(
            Explanations(
                tuple(phrase and renamed(phrase) for phrase in each.numbers), tuple(map(renamed, each.unknowns))
            )
            for each in problem.explanations
        )
        system = problem.system.map_nodes(lambda node: replace(node, name=node.name and renamed(node.name)))
        return edited(problem, edits, explanations=told, system=system)
