"""Quick evaluation, for proposing points. Nothing that is counted or reported rests on it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from flint import arb, ctx, fmpq

from ..terms.closures import ARITHMETIC
from ..terms.evaluate import Inexact, Point, State, Unsure
from ..terms.kinds import KINDS
from ..terms.meter import Meter
from ..terms.term import Term
from .limiting import estimate

MAX_ARGUMENT = 10**18
ROUGH_BITS = 200
MAX_EXACT_BITS = 3000
MAX_RANGE = 200  # terms, unless they are an array's


def computed(op: str, values: Sequence[Any]) -> Any:
    """An operation on real or complex balls."""
    if op in ARITHMETIC:
        return ARITHMETIC[op](*values)
    if op == "pi":
        return arb.pi()
    if op not in ("log", "atan") and not abs(values[-1]) < MAX_ARGUMENT:
        raise Unsure
    if op == "pow":
        return values[0] ** values[1]
    if not (method := KINDS[op].arb):
        raise Unsure
    return getattr(values[0], method)()


def floor_of(number: Inexact, ball: arb) -> fmpq:
    """One comparison with the nearest whole number settles it."""
    if not (abs(ball) < MAX_ARGUMENT and ball.rad() < 0.25):
        raise Unsure
    nearest = fmpq(0 if abs(ball.mid()) < 0.5 else (_midpoint(ball) + fmpq(1, 2)).floor())
    return nearest - int(number.compare(number, nearest) < 0)


class Rough(Inexact):
    """For search, where speed counts and a wrong guess about a tie costs little: Arb at one precision."""

    __slots__ = ("value",)
    loss: ClassVar[float] = 1e-6  # the widest ball around 0 that is taken for 0

    def __init__(self, value: arb) -> None:
        if not value.is_finite():
            raise Unsure
        self.value = value

    @classmethod
    def limiting(cls, state: State, term: Term) -> Self:
        return cls(state.once("estimate", term, lambda: estimate(state, term)))

    @classmethod
    def enclosed(cls, ball: arb, term: Term) -> Self:
        return cls(ball)

    @classmethod
    def apply(cls, op: str, *args: Any) -> Self:
        outer, ctx.prec = ctx.prec, ROUGH_BITS
        try:
            result = computed(op, [a.value if type(a) is cls else arb(a) for a in args])
            is_tie = op in ("add", "sub") and result.contains(0)
            if is_tie and result.rad() > cls.loss:
                raise Unsure
            return cls(arb(0) if is_tie else result)
        finally:
            ctx.prec = outer

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        gap = cls.apply("sub", left, right).value
        return (gap > 0) - (gap < 0)

    def floor(self) -> fmpq:
        return floor_of(self, self.value)


class Wary(Rough):
    """For points with huge or tiny numbers, where what is left after cancelling may only look like 0."""

    __slots__ = ()
    loss = 0.0


def _midpoint(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


class Trial(State):
    """A state that stays cheap at wild points: it rounds long fractions, and declines long ranges."""

    __slots__ = ()

    def __init__(
        self, point: Point, inexact: type[Inexact], meter: Meter | None = None, longest: int = MAX_RANGE
    ) -> None:
        super().__init__(point, inexact, meter, longest)

    def arithmetic(self, op: str, left: Any, right: Any) -> Any:
        if type(left) is type(right) is fmpq:
            if left.height_bits() + right.height_bits() < MAX_EXACT_BITS:
                return ARITHMETIC[op](left, right)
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


def rational(number: fmpq | Rough) -> fmpq:
    """A nearby rational with a short numeral."""
    if isinstance(number, fmpq):
        return number
    if not (number.value == 0 or 1e-60 < abs(number.value) < 1e60):
        raise Unsure
    mantissa, exponent = math.frexp(float(number.value))
    return fmpq(int(mantissa * 2**24)) * fmpq(2) ** (exponent - 24)
