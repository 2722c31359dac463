"""mpmath numbers for spot checks. A near-tie raises the precision; only the last level calls it a tie."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar, Self

import mpmath
from flint import fmpq

from ..terms.evaluate import Inexact, Point, State, Undefined, Unsure
from ..terms.term import Term, subterms

GUARD_DIGITS = 10
MAX_ARGUMENT = 10**18


def _context(digits: int) -> Any:
    context = mpmath.mp.clone()
    context.dps = digits + GUARD_DIGITS
    context.tolerance = context.mpf(10) ** -digits
    return context


class Float(Inexact):
    context: ClassVar[Any] = _context(50)
    settles_ties: ClassVar[bool] = False

    def __init__(self, value: Any) -> None:
        if not isinstance(value, self.context.mpf) or not self.context.isfinite(value):
            raise Unsure
        self.value = value

    @classmethod
    def lift(cls, number: fmpq | Float) -> Any:
        return number.value if isinstance(number, Float) else cls.context.mpf(int(number.p)) / int(number.q)

    @classmethod
    def apply(cls, op: str, *args: Any) -> Self:
        values = [cls.lift(a) for a in args]
        if op in ("add", "sub"):
            result = getattr(operator, op)(*values)
            if abs(result) > cls.context.tolerance * abs(values[0]):
                return cls(result)
            if cls.settles_ties:
                return cls(cls.context.zero)
            raise Unsure
        if op in ("mul", "div"):
            return cls(values[0] * values[1] if op == "mul" else values[0] / values[1])
        if op == "pi":
            return cls(+cls.context.pi)
        if op not in ("log", "atan") and abs(values[-1]) > MAX_ARGUMENT:
            raise Unsure
        try:
            return cls(getattr(cls.context, "power" if op == "pow" else op)(*values))
        except (ValueError, OverflowError, ZeroDivisionError):
            raise Unsure from None

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        return int(cls.context.sign(cls.apply("sub", left, right).value))

    def floor(self) -> fmpq:
        if abs(self.value) > MAX_ARGUMENT:
            raise Unsure
        nearest = fmpq(int(self.context.nint(self.value)))
        return nearest - int(self.compare(self, nearest) < 0)


class Finer(Float):
    context = _context(200)
    settles_ties = True


class Rough(Float):
    """For search, where a wrong guess about a tie costs little."""

    settles_ties = True


class Quadrature(Rough):
    """For formulas with integrals, which are too slow, and too often improper, for more digits."""

    context = _context(9)

    @classmethod
    def integral(cls, integrand: Callable[[Any], Any], low: Any, high: Any) -> Self:
        def height(x: Any) -> Any:
            try:
                return cls.lift(integrand(cls(x)))
            except Undefined:  # at an end, as far as these digits can tell
                return cls.context.zero

        value, error = cls.context.quad(height, [cls.lift(low), cls.lift(high)], error=True, maxdegree=5)
        if error > cls.context.tolerance * abs(value) / 100:
            raise Unsure
        return cls(value)


def has_integral(formula: Term) -> bool:
    return any(part.op == "integral" for part in subterms(formula))


def truth(formula: Term, point: Point) -> bool | None:
    """True, False, or None where the formula is undefined. Raises `Unsure` if the numbers are too large."""
    try:
        try:
            return bool(State(point, Float)(formula))
        except Unsure:
            return bool(State(point, Quadrature if has_integral(formula) else Finer)(formula))
    except Undefined:
        return None


def rational(number: fmpq | Float) -> fmpq:
    """A nearby rational with a short numeral."""
    if isinstance(number, fmpq):
        return number
    if number.value and not 1e-60 < abs(number.value) < 1e60:
        raise Unsure
    mantissa, exponent = number.context.frexp(number.value)
    return fmpq(int(mantissa * 2**24)) * fmpq(2) ** int(exponent - 24)
