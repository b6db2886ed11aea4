"""The review of a label, after Appendix A of the EPT-X paper: its rules, and its rebuilt problem."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..algebra.operators import DIVIDE, ORD, SUBTRACT
from ..algebra.system import Constant, Expression, Node, Number, System, leaves
from ..datasets_scripts.equations import WrittenSystem
from ..datasets_scripts.labels import LabelError, parse_label, value_of
from ..datasets_scripts.problem import Problem
from .drafts import NONE, Draft, to_record
from .label_store import Record

_FUNCTION_WORDS = "a an and are as at by for from in is it of on or that the to was were with"
_QUANTITY_WORDS = "amount number total value each all more less than minus ratio numerator denominator difference"
_RULE_1 = "Rule 1: say what {} stands for in the story, using the words of the text."
_RULE_5 = "Rule 5: could you write the equations from the rebuilt problem alone?"
# What the form decides. Any other field of a saved label is the user's own.
_FORM_FIELDS = (
    "let",
    "equations",
    "explanations",
    "asked",
    "answer_unit",
    "candidates",
    "query",
    "decline",
    "solution",
)
_ANSWER_FIELDS = ("answer", "answers")


@dataclass
class Review:
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    rebuilt: str = ""
    solution: str = ""
    record: Record | None = None  # only if there are no errors


def _stem(word: str) -> str:
    """Without an English plural, or the particles of a Korean word."""
    return word[:2] if "가" <= word[0] <= "힣" else word.removesuffix("s")


def _words(text: str) -> dict[str, str]:
    """By stem."""
    words = re.findall(r"[^\W\d]+", text.lower())
    return {_stem(word): word for word in words if word not in _FUNCTION_WORDS.split() and word != "s"}


def _broken_rules(text: str, phrases: Sequence[tuple[str, str]]) -> list[str]:
    errors = []
    seen: dict[str, str] = {}
    for name, phrase in phrases:
        key = " ".join(re.findall(r"\w+", phrase.lower()))
        if not re.search(r"[^\W\d]", phrase):
            errors.append(_RULE_1.format(name))
            continue
        if not 3 <= len(phrase.split()) <= 25:
            errors.append(f"Rule 2: the phrase for {name} must have 3 to 25 words.")
        if _words(text) and not _words(phrase).keys() & _words(text).keys():
            errors.append(f"Rule 3: the phrase for {name} must use a word of the problem.")
        if seen.get(key, name) != name:  # a number may be mentioned twice
            errors.append(f"Rule 4: {seen[key]} and {name} have the same phrase.")
        seen[key] = name
    return errors


def _hint(side: Expression, other: Expression, problem: Problem, phrases: Sequence[str]) -> str | None:
    match side, other:
        case Number(index), Node(operator) if operator is SUBTRACT and "minus" not in phrases[index]:
            return f'Rule 6: if {problem.quantities[index].text} is a difference, try "the value of A minus B".'
        case Number(index), Node(operator) if operator is DIVIDE and "ratio" not in phrases[index]:
            return f'Rule 7: if {problem.quantities[index].text} is a ratio, try "the ratio of A to B".'
        case Node(operator, Number(top), Number()), Node() if operator is DIVIDE and "numerator" not in phrases[top]:
            return 'Rule 8: for the terms of a ratio, try "the numerator (denominator) of the ratio of A to B".'
    return None


def _hints(problem: Problem, system: System, phrased: Sequence[tuple[str, str]]) -> list[str]:
    if not problem.explanations:
        return []
    known = _words(f"{problem.text} {_QUANTITY_WORDS}")
    foreign = [word for stem, word in _words(" ".join(each for _, each in phrased)).items() if stem not in known]
    hints = [f"Rule 1: use the words of the text where you can. It lacks: {', '.join(foreign)}."] if foreign else []
    phrases = [each or "" for each in problem.explanations[0].numbers]
    sides = [pair for each in system.equations for pair in ((each.left, each.right), (each.right, each.left))]
    return [*hints, _RULE_5, *dict.fromkeys(filter(None, (_hint(*pair, problem, phrases) for pair in sides)))]


def _unmatched_numbers(draft: Draft, problem: Problem, system: System) -> list[str]:
    """Phrases that the equations don't use, and numbers of the equations that may be the text's but have no phrase."""
    used = {problem.quantities[index] for index in system.used_numbers()}
    sides: list[Expression] = list(system.equations)
    if system.query and system.query.operator is not ORD:
        sides.append(system.query.operand)
    constants = {leaf.value for side in sides for leaf in leaves(side) if isinstance(leaf, Constant)}
    errors = []
    for (quantity, phrase), typed in zip(draft.phrased_numbers(), draft.number_phrases, strict=True):
        if phrase and quantity not in used:
            errors.append(f"The equations don't use {quantity.text}: use it, or leave its phrase blank.")
        elif not typed.strip() and quantity.value in constants and not quantity.ordinal:
            errors.append(
                f"{_RULE_1.format(quantity.text)} "
                f"If the equations mean a constant and not this number, type {NONE} as its phrase."
            )
    return errors


def _rebuilt(numbers: Sequence[tuple[str, str]], unknowns: Sequence[tuple[str, str]]) -> str:
    sentences = [f"{phrase} is {name}." for name, phrase in numbers]
    sentences += [f"what is {phrase} ({name})?" for name, phrase in unknowns if phrase]
    return " ".join(each[0].upper() + each[1:] for each in sentences)


def _add_solution(found: Review, record: Record, problem: Problem, unknowns: Sequence[tuple[str, str]]) -> None:
    if problem.answer:
        record["answer"] = found.solution = problem.answer
        return
    names = WrittenSystem(record, problem.quantities).names
    record["solution"] = dict(zip(names, problem.roots[-1], strict=True))
    record["asked"] = [names[index] for index in problem.asked]
    found.solution = ", ".join(f"{name} = {value}" for name, value in record["solution"].items())
    listed = [name for name, _ in unknowns]
    found.errors += [f"The equations don't use {name}." for name in listed if name not in names]
    if "explanations" in record:
        found.errors += [_RULE_1.format(name) for name in names if name not in listed]
    if not problem.asked:
        found.errors.append("Say which unknowns the question asks for.")


def _agrees(record: Record, stated: object) -> bool:
    """Whether the record's equations give the answer, or the list of answers, that a saved label states."""
    if "decline" in record:
        return False
    if isinstance(stated, list) and "solution" in record:
        found = [record["solution"][name] for name in record["asked"]]
        return list(map(value_of, found)) == list(map(value_of, stated))
    try:
        parse_label(record | {"answer": stated})
    except LabelError:
        return False
    return True


def _over(saved: Record, record: Record, found: Review) -> Record:
    """The new label, with all of the saved one that it doesn't contradict."""
    merged = {key: value for key, value in (saved | record).items() if key in record or key not in _FORM_FIELDS}
    for key in _ANSWER_FIELDS:
        if saved.get(key) is not None and not _agrees(record, saved[key]):
            found.warnings.append(f"The saved label's answer is {saved[key]}. Saving replaces it.")
            if key not in record:
                del merged[key]
    return merged


def _check_equations(found: Review, draft: Draft, record: Record, needs_phrases: bool) -> Problem | None:
    numbers = [(each.text, phrase) for each, phrase in draft.phrased_numbers() if phrase]
    listed = [] if "query" in record else draft.phrased_unknowns()
    numbers += [(name, phrase) for name, phrase in listed if value_of(name) is not None]
    unknowns = [(name, phrase) for name, phrase in listed if value_of(name) is None]
    steps = draft.phrased_steps()
    phrased = numbers + [(name, phrase) for name, _, phrase in steps if phrase] + unknowns
    if needs_phrases or record["explanations"]:
        found.errors += _broken_rules(draft.text, phrased)
        found.rebuilt = _rebuilt(numbers, unknowns)
    else:
        del record["explanations"]
    if len(steps) > len(record.get("let", ())) or not all(name and step for name, step, _ in steps):
        found.errors.append("Steps: write each as s1 = 9 - 2: its phrase, with a name of its own.")
        return None
    if not record["equations"]:
        found.errors.append("Write the equations, or choose why the text should get no answer.")
        return None
    try:
        problem = parse_label(record)
    except LabelError as error:
        found.errors.append(f"Equations: {error}.")
        return None
    assert problem.system
    if "explanations" in record:
        found.errors += _unmatched_numbers(draft, problem, problem.system)
    found.hints = _hints(problem, problem.system, phrased)
    _add_solution(found, record, problem, unknowns)
    return problem


def review(
    draft: Draft,
    saved: Record | None = None,
    obstacle: Callable[[Problem], str | None] = lambda problem: None,
    needs_phrases: bool = True,
) -> Review:
    """Enforces rules 1 to 4, hints at 5 to 8, and solves the equations.

    `saved` is the label that this one would replace, and `obstacle` says why the model couldn't learn a problem.
    """
    found, record = Review(), to_record(draft)
    if not draft.decline:
        problem = _check_equations(found, draft, record, needs_phrases)
        if problem and not found.errors and (reason := obstacle(problem)):
            found.errors.append(f"The model can't learn this label: {reason}.")
    if not found.errors:
        found.record = _over(saved or {}, record, found)
    return found
