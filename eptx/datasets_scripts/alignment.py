"""Ties labels that name numbers by value, and candidates by spelling, to spans of the text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, takewhile

from ..algebra.operators import ADD, DIVIDE, FIND, MULTIPLY
from ..algebra.system import Constant, Expression, Leaf, Node, Number, Query, Span, System, Unknown, leaves
from ..reading.quantities import Quantity

_PARTICLES = (
    r"(?:이?(?:네|가|는|은|의|와|과|를|을|도|랑|보다|에게|에서|에|까지|로|으로|부터|께서|이|만|고|입니다)){0,3}"
)
_CONTEXT = 30
_PRONOUN = re.compile(r"\b(?:each|every|the|no|this|that|which|first|second|third|last|other|new) one$", re.IGNORECASE)


def find_candidate(text: str, name: str) -> Span | None:
    """The first mention that is a word of its own (but for Korean particles), else the first of any kind."""
    word = re.escape(name)
    for pattern in (rf"(?<!\w){word}(?={_PARTICLES}(?![^\W\d]))", rf"(?<!\w){word}", word):
        if match := re.search(pattern, text):
            return match.span()
    return None


def split_compounds(quantities: Sequence[Quantity], named: set[Fraction]) -> tuple[Quantity, ...]:
    """Reads "3 dollars and 50 cents" as 3 and 50 for a label that has `named` those, and not 3.5."""
    unmatched = named - {each.value for each in quantities}
    split: list[Quantity] = []
    for each in quantities:
        is_split = each.value not in named and any(part.value in unmatched for part in each.parts)
        split += each.parts if is_split else [each]
    return tuple(split)


def sort_candidates(system: System) -> System:
    """Renumbers the candidates in text order, the only order that a decoder may declare them in."""
    order = sorted(range(len(system.candidates)), key=system.candidates.__getitem__)
    renumbered = system.map_leaves(lambda leaf: Unknown(order.index(leaf.index)) if isinstance(leaf, Unknown) else leaf)
    return replace(renumbered, candidates=tuple(sorted(system.candidates)))


def _literal_value(expression: Expression) -> Fraction | None:
    if not isinstance(expression, Node):
        return expression.value if isinstance(expression, Constant) else None
    left, right = _literal_value(expression.left), _literal_value(expression.right)
    if left is None or not right or expression.operator not in (ADD, MULTIPLY, DIVIDE):
        return None
    assert expression.operator.apply
    return Fraction(expression.operator.apply(left, right))


def _fold(node: Node, quantities: Sequence[Quantity]) -> Node:
    """Rewrites `2 + 3/4` as the one quantity "2 3/4", and splits a `3/4` that the text doesn't have."""
    values = {each.value for each in quantities}
    compounds = {each.value for each in quantities if not re.fullmatch(r"[\d.,]+|[a-zA-Z]+|[가-힣]", each.text)}

    def side(expression: Expression) -> Expression:
        value = _literal_value(expression)
        if isinstance(expression, Node):
            is_spelled_out = all(_literal_value(leaf) in values for leaf in leaves(expression))
            return Constant(value) if value in compounds and not is_spelled_out else _fold(expression, quantities)
        if value is not None and value not in values and value.denominator != 1:
            top, bottom = map(Fraction, value.as_integer_ratio())
            if 10**6 % bottom or {top, bottom} <= values:
                return Node(DIVIDE, Constant(top), Constant(bottom))
        return expression

    return Node(node.operator, side(node.left), side(node.right))


def _assigns_positions(system: System, values: set[Fraction]) -> bool:
    """Whether the equations only number the candidates, or step from one to the next, without help of the text."""
    literals = {leaf.value for each in system.equations for leaf in leaves(each) if isinstance(leaf, Constant)}
    places = set(map(Fraction, range(len(system.candidates) + 1)))
    return bool(system.candidates) and literals <= places and not literals <= values


def _placings(quantities: Sequence[Quantity], counted: set[Fraction]) -> set[Quantity]:
    """The ordinals that a sum may use: "13th in line", but not the names "1st, 2nd and 3rd"."""
    ordinals = [each for each in quantities if each.ordinal]
    values = {each.value for each in ordinals}
    names = set(takewhile(values.__contains__, count(1)))
    return {each for each in ordinals if each.value not in names | counted}


def _words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{3,}", text.lower())} - {"the", "numbe"}


def _best_mention(text: str, mentions: Sequence[Quantity], phrase: str) -> Quantity:
    def fit(mention: Quantity) -> tuple[bool, int, int]:
        near = _words(text[mention.end : mention.end + _CONTEXT // 2])
        around = _words(text[max(mention.start - _CONTEXT, 0) : mention.end + _CONTEXT])
        # "one" and "two" mostly count the things that a story is about.
        return mention.text.lower() not in ("one", "two"), len(around & _words(phrase)), len(near & _words(phrase))

    return max(mentions, key=fit)


def _align_stepwise(text: str, quantities: Sequence[Quantity], usable: Sequence[Quantity], system: System) -> System:
    """A step's numbers mostly stand together in the text, and the steps mostly follow the story."""
    usable = [each for each in usable if not (each.text.lower() == "one" and _PRONOUN.search(text, 0, each.end))]
    taken: set[Quantity] = set()

    def mentions_of(leaf: Leaf) -> list[Quantity]:
        return [each for each in usable if leaf == Constant(each.value)]

    def align(leaf: Leaf, anchors: Sequence[int]) -> Leaf:
        def misfit(mention: Quantity) -> tuple[bool, int]:
            return mention in taken, min((abs(mention.start - each) for each in anchors), default=0)

        mention = min(mentions_of(leaf), key=misfit, default=None)
        if mention is None:
            return leaf
        taken.add(mention)
        return Number(quantities.index(mention))

    def align_term(expression: Expression, anchors: Sequence[int]) -> Expression:
        if not isinstance(expression, Node):
            return align(expression, anchors)
        own = [found[0].start for leaf in leaves(expression) if len(found := mentions_of(leaf)) == 1] or anchors
        return Node(expression.operator, align_term(expression.left, own), align_term(expression.right, own))

    equations = (
        Node(each.operator, align_term(each.left, ()), align_term(each.right, ())) for each in system.equations
    )
    return replace(system, equations=tuple(equations))


def align_by_value(
    text: str,
    quantities: Sequence[Quantity],
    system: System,
    phrases: Sequence[str | None] | None = None,
    stepwise: bool = False,
) -> System:
    """Replaces the literals of `system` by the quantities they stand for.

    If `phrases` explain the quantities, a literal without one stays a constant. A value with as many mentions
    as uses is paired off in order; otherwise the mention whose context best fits the phrase takes all uses.
    """
    system = replace(system, equations=tuple(_fold(equation, quantities) for equation in system.equations))
    query, system = system.query, replace(system, query=None)
    counted = {each.value for each in quantities if not each.ordinal}
    if _assigns_positions(system, counted) and not any(phrases or ()):
        usable = []
    elif phrases is None:
        placings = set() if system.candidates else _placings(quantities, counted)
        usable = [each for each in quantities if not each.ordinal or each in placings]
    else:
        usable = [each for each, phrase in zip(quantities, phrases, strict=True) if phrase]
    uses = Counter(leaf.value for leaf in system.leaves() if isinstance(leaf, Constant))
    seen: Counter[Fraction] = Counter()

    def align(leaf: Leaf) -> Leaf:
        if not isinstance(leaf, Constant):
            return leaf
        mentions = [each for each in usable if each.value == leaf.value]
        in_digits = [each for each in mentions if not each.text.isalpha()]
        if not mentions:
            return leaf
        seen[leaf.value] += 1
        for group in (in_digits, mentions):
            if len(group) == uses[leaf.value]:
                return Number(quantities.index(group[seen[leaf.value] - 1]))
        phrase = phrases[quantities.index(mentions[0])] if phrases else None
        return Number(quantities.index(_best_mention(text, mentions, phrase or "")))

    system = _align_stepwise(text, quantities, usable, system) if stepwise else system.map_leaves(align)
    if query and query.operator is FIND and isinstance(query.operand, Constant):
        wanted = [index for index, each in enumerate(quantities) if each.value == query.operand.value]
        if wanted and (phrases is None or phrases[wanted[-1]]):
            query = Query(FIND, Number(wanted[-1]))
    return replace(system, query=query)
