"""The same weights and search, run plainly: one problem and one phrase at a time, no cache, sympy for every system."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from unittest.mock import patch

import sympy
import torch
from torch import Tensor

from eptx.algebra.polynomials import Polynomial
from eptx.answering.results import to_result
from eptx.answering.verdict import judge
from eptx.decoding.two_phases import Generation
from eptx.engine.batching import predict
from eptx.layers.transformer import Context, TransformerDecoder
from eptx.modeling_shared import SolverModel

_remember, _forward, _search_phrases = (
    TransformerDecoder.remember,
    TransformerDecoder.forward,
    Generation._search_phrases,
)


@dataclass
class Prefix:
    """In place of keys and values, only the inputs so far are kept."""

    inputs: Tensor | None = None

    def reorder_cache(self, rows: Tensor) -> None:
        assert self.inputs is not None
        self.inputs = self.inputs[rows]


def _uncached(
    self: TransformerDecoder, inputs: Tensor, context: Context, cache: Any = None, mask: Any = None
) -> Tensor:
    steps = inputs.shape[1]
    if cache:
        inputs = cache.inputs = inputs if cache.inputs is None else torch.cat([cache.inputs, inputs], dim=1)
    keys = _remember(self, context.seats.own(context.tensors[0]), context.seats.own(context.mask))
    return _forward(self, inputs, keys, None, mask)[:, -steps:]


def _one_at_a_time(self: Generation, slots: Sequence[Any], *rest: Any) -> dict[Any, Any]:
    return {slot: _search_phrases(self, [slot], *rest)[slot] for slot in slots}


def _by_sympy(equations: Sequence[Polynomial], count: int) -> list[tuple[Fraction, ...]] | None:
    symbols = [sympy.Symbol(f"t{index}") for index in range(count)]
    system = [
        sympy.Add(
            *(
                sympy.Rational(*factor.as_integer_ratio()) * sympy.Mul(*(symbols[i] for i in term))
                for term, factor in each.items()
            )
        )
        for each in equations
    ]
    roots = sympy.solve(system, symbols, dict=True) if any(system) else [{}]
    if any(len(root) < count for root in roots):
        return None
    return [tuple(Fraction(int(root[each].p), int(root[each].q)) for each in symbols) for root in roots]


def plain_answers(model: SolverModel, text: str) -> list[Any]:
    with ExitStack() as stack:
        for change in (
            patch.multiple(
                TransformerDecoder,
                remember=lambda self, states, mask: Context(mask, [states]),
                new_cache=lambda self: Prefix(),
                forward=_uncached,
            ),
            patch.object(Generation, "_search_phrases", _one_at_a_time),
            patch("eptx.algebra.solver._eliminate", _by_sympy),
        ):
            stack.enter_context(change)
        return list(to_result(judge(predict(model, [text])[0], model.config))["answers"])
