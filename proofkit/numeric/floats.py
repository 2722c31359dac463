"""Inexact numbers: mpmath for spot checks, where a near-tie raises the precision, and Arb for search."""

from __future__ import annotations

import math
import operator
from collections.abc import Generator
from functools import cache
from typing import Any, ClassVar, Self

import mpmath
from flint import arb, ctx, fmpq

from ..terms.evaluate import Inexact, Point, State, Undefined, Unsure
from ..terms.meter import Meter
from ..terms.term import Term, subterms
from .unroll import reads_arrays

GUARD_DIGITS = 10
MAX_ARGUMENT = 10**18
ROUGH_BITS = 200
MAX_EXACT_BITS = 3000
MAX_RANGE = 200  # terms, unless they are an array's

_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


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


class Quadrature(Finer):
    """For formulas with integrals, which are too slow, and too often improper, for more digits."""

    context = _context(9)

    @classmethod
    def integral(cls, state: State, term: Term) -> Self:
        variable, low, high, body = term.args

        def height(x: Any) -> Any:
            try:
                return cls.lift(state.bound(variable, cls(x))(body))
            except Undefined:  # at an end, as far as these digits can tell
                return cls.context.zero

        limits = [cls.lift(state(low)), cls.lift(state(high))]
        value, error = cls.context.quad(height, limits, error=True, maxdegree=5)
        if error > cls.context.tolerance * abs(value) / 100:
            raise Unsure
        return cls(value)


class Rough(Inexact):
    """For search, where speed counts and a wrong guess about a tie costs little: Arb at one precision."""

    __slots__ = ("value",)

    def __init__(self, value: arb) -> None:
        if not value.is_finite():
            raise Unsure
        self.value = value

    @staticmethod
    def lift(number: fmpq | Rough | Float) -> arb:
        if isinstance(number, Rough):
            return number.value
        return arb(float(number.value) if isinstance(number, Float) else number)

    @classmethod
    def apply(cls, op: str, *args: Any) -> Self:
        outer, ctx.prec = ctx.prec, ROUGH_BITS
        try:
            values = [a.value if type(a) is Rough else arb(a) for a in args]
            if op in _ARITHMETIC:
                result = _ARITHMETIC[op](*values)
                return cls(arb(0) if op in ("add", "sub") and result.contains(0) else result)
            if op == "pi":
                return cls(arb.pi())
            if op not in ("log", "atan") and not abs(values[-1]) < MAX_ARGUMENT:
                raise Unsure
            return cls(values[0] ** values[1] if op == "pow" else getattr(values[0], op)())
        finally:
            ctx.prec = outer

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        gap = cls.apply("sub", left, right).value
        return (gap > 0) - (gap < 0)

    def floor(self) -> fmpq:
        if not abs(self.value) < MAX_ARGUMENT:
            raise Unsure
        nearest = fmpq((_midpoint(self.value) + fmpq(1, 2)).floor())
        return nearest - int(self.compare(self, nearest) < 0)


def _midpoint(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent) if exponent > -4 * ROUGH_BITS else fmpq(0)


class Trial(State):
    """A state that stays cheap at wild points: it rounds long fractions, and declines long ranges."""

    __slots__ = ("longest",)

    def __init__(
        self, point: Point, inexact: type[Inexact], meter: Meter | None = None, longest: int = MAX_RANGE
    ) -> None:
        self.longest = longest
        super().__init__(point, inexact, meter)

    def indices(self, binder: Term) -> Generator[int, None, None]:
        low, high = self(binder.args[1]), self(binder.args[2])
        if type(low) is type(high) is fmpq and high - low > self.longest and not reads_arrays(binder):
            raise Unsure
        return super().indices(binder)

    def arithmetic(self, op: str, left: Any, right: Any) -> Any:
        if type(left) is type(right) is fmpq:
            if left.height_bits() + right.height_bits() < MAX_EXACT_BITS:
                return _ARITHMETIC[op](left, right)
            return self.inexact.apply(op, left, right)
        self.meter.work += 1
        return super().arithmetic(op, left, right)

    def function(self, term: Term, args: list[Any]) -> Any:
        x, y = args[0], args[-1]
        self.meter.work += 2
        if term.op in ("exp", "sin", "cos", "atan", "erf") and (type(x) is not fmpq or x):
            return self.inexact.apply(term.op, x)  # the general way would test a domain that is everything
        if type(x) is type(y) is fmpq:
            is_long = term.op == "pow" and x.height_bits() > 1 and abs(y) * x.height_bits() > MAX_EXACT_BITS
            if is_long and (x > 0 or y.q == 1):
                return self.inexact.apply("pow", x, y)
            if term.op == "binomial" and y > self.longest:
                raise Unsure
        return super().function(term, args)


@cache
def has_integral(formula: Term) -> bool:
    return any(part.op == "integral" for part in subterms(formula))


def truth(formula: Term, point: Point, meter: Meter | None = None) -> bool | None:
    """True, False, or None where the formula is undefined. Raises `Unsure` if the numbers are too large."""
    try:
        try:
            return bool(Trial(point, Float, meter)(formula))
        except Unsure:
            return bool(Trial(point, Quadrature if has_integral(formula) else Finer, meter)(formula))
    except Undefined:
        return None


def rational(number: fmpq | Rough) -> fmpq:
    """A nearby rational with a short numeral."""
    if isinstance(number, fmpq):
        return number
    if not (number.value == 0 or 1e-60 < abs(number.value) < 1e60):
        raise Unsure
    mantissa, exponent = math.frexp(float(number.value))
    return fmpq(int(mantissa * 2**24)) * fmpq(2) ** (exponent - 24)
