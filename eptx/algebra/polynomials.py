"""Exact polynomials and their quotients. Every product is bounded, so no input makes much work."""

from dataclasses import dataclass
from fractions import Fraction

MAX_BITS = 2048
MAX_DEGREE = 6
MAX_TERMS = 64

Monomial = tuple[int, ...]  # sorted unknown indices, repeated for powers; () is the constant term
Polynomial = dict[Monomial, Fraction]
ONE: Polynomial = {(): Fraction(1)}


class TooMuchWork(ArithmeticError):
    """The system lies past the solver's bounds."""


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


def _checked(polynomial: Polynomial) -> Polynomial:
    polynomial = {monomial: factor for monomial, factor in polynomial.items() if factor}
    if len(polynomial) > MAX_TERMS or degree(polynomial) > MAX_DEGREE:
        raise TooMuchWork(f"the equations go past degree {MAX_DEGREE} or {MAX_TERMS} terms")
    if any(bits(factor) > MAX_BITS for factor in polynomial.values()):
        raise TooMuchWork("the numbers grow too large")
    return polynomial


def add(left: Polynomial, right: Polynomial, sign: int = 1) -> Polynomial:
    total = dict(left)
    for monomial, factor in right.items():
        signed = factor if sign > 0 else -factor
        total[monomial] = total[monomial] + signed if monomial in total else signed
    return _checked(total)


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    if left is ONE or right is ONE:
        return right if left is ONE else left
    product: Polynomial = {}
    for left_monomial, left_factor in left.items():
        for right_monomial, right_factor in right.items():
            monomial, factor = tuple(sorted(left_monomial + right_monomial)), left_factor * right_factor
            product[monomial] = product[monomial] + factor if monomial in product else factor
    return _checked(product)


@dataclass(frozen=True)
class Quotient:
    """A rational function. Its denominator is `ONE` itself unless it holds an unknown."""

    numerator: Polynomial
    denominator: Polynomial

    @classmethod
    def of_value(cls, value: Fraction) -> "Quotient":
        return cls(_checked({(): value}), ONE)

    @classmethod
    def of_unknown(cls, index: int) -> "Quotient":
        return cls({(index,): Fraction(1)}, ONE)

    @property
    def constant(self) -> Fraction | None:
        is_constant = self.denominator is ONE and degree(self.numerator) == 0
        return self.numerator.get((), Fraction(0)) if is_constant else None

    def _sum(self, other: "Quotient", sign: int) -> "Quotient":
        if self.denominator == other.denominator:
            return Quotient(add(self.numerator, other.numerator, sign), self.denominator)
        top = add(multiply(self.numerator, other.denominator), multiply(other.numerator, self.denominator), sign)
        return Quotient(top, multiply(self.denominator, other.denominator))

    def __add__(self, other: "Quotient") -> "Quotient":
        return self._sum(other, 1)

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self._sum(other, -1)

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient(multiply(self.numerator, other.numerator), multiply(self.denominator, other.denominator))

    def __truediv__(self, other: "Quotient") -> "Quotient":
        if other.constant is not None:
            return self * Quotient.of_value(1 / other.constant)
        if not other.numerator:
            raise ZeroDivisionError
        return self * Quotient(other.denominator, other.numerator)

    def __pow__(self, exponent: int) -> "Quotient":
        if self.constant is not None:
            if (bits(self.constant) - 1) * abs(exponent) > MAX_BITS:
                raise TooMuchWork("a power grows too large")
            return Quotient.of_value(self.constant**exponent)
        if abs(exponent) > MAX_DEGREE:
            raise TooMuchWork(f"the equations go past degree {MAX_DEGREE}")
        power = one = Quotient(ONE, ONE)
        for _ in range(abs(exponent)):
            power *= self
        return power if exponent >= 0 else one / power
