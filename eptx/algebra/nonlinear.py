"""Real roots of small polynomial systems, by sympy. Expressions are built as objects, never from strings."""

import itertools
import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .polynomials import Polynomial, TooMuchWork, bits, degree

MAX_ROOTS = 8  # Bézout's bound on the number of roots
MAX_UNKNOWNS = 4
MAX_COEFFICIENT_BITS = 160
_PRECISION = 60
_SYMPY = threading.Lock()  # its working precision and its cache of roots are global


@dataclass(frozen=True)
class Irrational:
    approximation: float
    exact: str

    def __float__(self) -> float:
        return self.approximation

    def __str__(self) -> str:
        return self.exact


Value = Fraction | Irrational


def is_negative(value: Value) -> bool:
    """A power can give a fraction too large for a float."""
    return (value if isinstance(value, Fraction) else float(value)) < 0


def real_roots(
    equations: Sequence[Polynomial], nonzero: Sequence[Polynomial], count: int
) -> list[tuple[Value, ...]] | None:
    """Where all `equations` vanish and none of `nonzero` does, in rising order. None if not finitely many."""
    if (
        count > MAX_UNKNOWNS
        or math.prod(sorted(max(degree(each), 1) for each in equations)[-count:]) > MAX_ROOTS
        or any(bits(factor) > MAX_COEFFICIENT_BITS for each in equations for factor in each.values())
    ):
        raise TooMuchWork(f"a nonlinear system may have {MAX_UNKNOWNS} unknowns, {MAX_ROOTS} roots and modest numbers")
    with _SYMPY:
        return _search_roots(equations, nonzero, count)


def _search_roots(
    equations: Sequence[Polynomial], nonzero: Sequence[Polynomial], count: int
) -> list[tuple[Value, ...]] | None:
    import sympy  # slow to import, and most systems are linear

    symbols = [sympy.Symbol(f"t{index}") for index in range(count)]

    def terms(polynomial: Polynomial, point: Sequence[Any]) -> list[Any]:
        return [
            sympy.Rational(factor.numerator, factor.denominator) * sympy.Mul(*(point[index] for index in monomial))
            for monomial, factor in polynomial.items()
        ]

    def vanishes(polynomial: Polynomial, point: Sequence[Any]) -> bool:
        parts = terms(polynomial, point)
        return bool(abs(sum(parts)) <= sum(map(abs, parts)) / 10 ** (_PRECISION - 15))

    expressions = [sympy.Add(*terms(each, symbols)) for each in equations]
    choices = []
    for symbol in symbols:
        # With this unknown last, a lexicographic basis ends in a polynomial in it alone.
        basis = sympy.groebner(expressions, *(other for other in symbols if other != symbol), symbol, order="lex")
        if basis.exprs == [1]:
            return []
        if not basis.is_zero_dimensional:
            return None
        roots = sympy.Poly(basis.exprs[-1], symbol).real_roots(multiple=False)
        choices.append([(root, root.evalf(_PRECISION)) for root, _ in roots])

    found = []
    for choice in itertools.product(*choices):
        point = [approximation for _, approximation in choice]
        if all(vanishes(each, point) for each in equations) and not any(vanishes(each, point) for each in nonzero):
            found.append(
                tuple(
                    Fraction(int(root.p), int(root.q)) if root.is_Rational else Irrational(float(near), str(root))
                    for root, near in choice
                )
            )
    return found
