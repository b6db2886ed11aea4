"""Tree edit distance between systems of equations, and the paper's bootstrap tests on it."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import zss

from ..algebra.infix import parse_equation, slot_name
from ..algebra.system import Expression, Leaf, Node, Unknown

SAMPLES, SAMPLE_SIZE = 500, 50


def _tree(equations: Sequence[str]) -> zss.Node:
    """A root over one `=` an equation. What may come in any order is sorted by its printed form."""
    names: dict[str, int] = {}
    parsed = [parse_equation(each, lambda name: Unknown(names.setdefault(name, len(names)))) for each in equations]

    def label(leaf: Leaf) -> str:
        return list(names)[leaf.index] if isinstance(leaf, Unknown) else slot_name(leaf)

    def build(expression: Expression) -> tuple[str, zss.Node]:
        if not isinstance(expression, Node):
            return label(expression), zss.Node(label(expression))
        children = [build(expression.left), build(expression.right)]
        if expression.operator.commutative:
            children.sort(key=lambda child: child[0])
        symbol = expression.operator.symbol
        return f"({children[0][0]} {symbol} {children[1][0]})", zss.Node(symbol, [node for _, node in children])

    return zss.Node("root", [node for _, node in sorted(map(build, parsed), key=lambda child: child[0])])


def tree_distance(left: Sequence[str] | None, right: Sequence[str] | None) -> int:
    """Unit costs, not normalised."""
    return int(zss.simple_distance(_tree(left or ()), _tree(right or ()), label_dist=lambda a, b: int(a != b)))


def _test(distances: Sequence[int], should_exceed_one: bool, seed: int) -> dict[str, Any]:
    rng = random.Random(seed)
    means = [fmean(rng.choices(distances, k=SAMPLE_SIZE)) for _ in range(SAMPLES)]
    p_value = fmean(mean <= 1 if should_exceed_one else mean >= 1 for mean in means)
    return {"": fmean(distances), "_p": p_value, "_passed": p_value < 0.05}


def faithfulness_scores(
    predictions: Sequence[Sequence[str] | None],
    text_only: Sequence[Sequence[str] | None],
    explanations_only: Sequence[Sequence[str] | None],
    seed: int = 1,
) -> dict[str, Any]:
    tests = {
        "comprehensiveness": _test(list(map(tree_distance, predictions, text_only)), True, seed),
        "sufficiency": _test(list(map(tree_distance, predictions, explanations_only)), False, seed),
    }
    return {name + suffix: value for name, test in tests.items() for suffix, value in test.items()}
