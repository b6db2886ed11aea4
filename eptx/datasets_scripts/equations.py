"""A label's `equations`, `let` and `query` as a system over the text's numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..algebra.infix import ParseError, parse_equation, parse_expression
from ..algebra.operators import EQUALS, by_symbol
from ..algebra.system import MAX_LEAVES, Expression, Leaf, Node, Query, System, Unknown, is_too_large, map_leaves
from ..reading.quantities import Quantity
from .alignment import align_by_value, find_candidate, sort_candidates

_MAX_STEPS = 64


class WrittenSystem:
    """Until its numbers are aligned, a step is one more equation, for an unknown with a negative index."""

    def __init__(self, record: Mapping[str, Any], quantities: Sequence[Quantity]) -> None:
        self.text, self.candidates = record["text"], record.get("candidates") or []
        self.steps: Mapping[str, str] = record.get("let") or {}
        if len(self.steps) > _MAX_STEPS:
            raise ParseError(f"`let` may have {_MAX_STEPS} steps")
        self.names: list[str] = list(self.candidates)
        self._fractions = {each.value for each in quantities if each.value.denominator != 1 or "/" in each.text}
        self._definitions: dict[str, Expression | None] = {}
        equations = [parse_equation(each, self._resolve, self._fractions) for each in record["equations"]]
        if not self.names:
            raise ParseError("the equations have no unknown")
        definitions = []
        for name in self.steps:
            if not (expression := self._definitions.get(name)):
                raise ParseError(f"no equation uses the step {name!r}")
            definitions.append(Node(EQUALS, self._stand_in(name), expression))
        self.system = System((*definitions, *equations), len(self.names))
        if self.candidates:
            self.system = self._with_query(record.get("query") or {})

    def _stand_in(self, name: str) -> Unknown:
        return Unknown(-1 - list(self.steps).index(name))

    def _resolve(self, token: str) -> Expression:
        name = token.strip("{}")
        if name in self.steps:
            if name not in self._definitions:
                self._definitions[name] = None
                self._definitions[name] = parse_expression(str(self.steps[name]), self._resolve, self._fractions)
            if self._definitions[name] is None:
                raise ParseError(f"the step {name!r} depends on itself")
            return self._stand_in(name)
        if name not in self.names:
            if self.candidates:
                raise ParseError(f"{token} is not one of the `candidates`")
            self.names.append(name)
        return Unknown(self.names.index(name))

    def _with_query(self, query: Mapping[str, Any]) -> System:
        spans = [find_candidate(self.text, name) for name in self.candidates]
        if None in spans:
            raise ParseError(f"the candidate {self.candidates[spans.index(None)]!r} is not in the text")
        if list(query) not in (["ord"], ["find"]):
            raise ParseError('a noun problem needs a `query`, such as {"ord": "-1"} or {"find": "2"}')
        [(symbol, operand)] = query.items()
        asked = Query(by_symbol(symbol), parse_expression(str(operand), self._resolve, self._fractions))
        return replace(self.system, candidates=tuple(filter(None, spans)), query=asked)

    def aligned(
        self, quantities: Sequence[Quantity], phrases: Sequence[str | None] | None, step_names: Mapping[str, Any]
    ) -> System:
        system = align_by_value(self.text, quantities, self.system, phrases, stepwise=bool(self.steps))
        definitions = dict(zip(self.steps, system.equations, strict=False))
        expanded: dict[Leaf, Expression] = {}

        def expand(leaf: Leaf) -> Expression:
            if not (isinstance(leaf, Unknown) and leaf.index < 0):
                return leaf
            if leaf not in expanded:
                name = list(self.steps)[-1 - leaf.index]
                step = map_leaves(definitions[name].right, expand)
                if is_too_large(step):
                    raise ParseError(f"the step {name!r} stands for more than {MAX_LEAVES} operands")
                phrase = str(step_names.get(name) or "").strip()
                expanded[leaf] = replace(step, name=phrase) if phrase and isinstance(step, Node) else step
            return expanded[leaf]

        system = replace(system, equations=system.equations[len(self.steps) :]).map_leaves(expand)
        return sort_candidates(system) if system.candidates else system
