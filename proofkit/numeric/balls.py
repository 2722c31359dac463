"""The numbers of a spot check: Arb's balls, with a rule for when two that overlap are taken to be equal."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Self

from flint import arb, fmpq

from ..terms.evaluate import Inexact, Unsure
from ..terms.term import Term
from .floats import computed, floor_of


class Narrow(Inexact):
    """An enclosure. Its `detail` is the bits needed for the largest or finest number that went into it.

    No precision shows that sin² + cos² is 1. So a tie is taken for an equality, but only if the balls are far
    narrower than any number that rounding could have swallowed, as it swallows exp(-10**6) next to 1.
    """

    __slots__ = ("detail", "value")

    # A tie has to hold to so many bits, and so many more for each bit of detail.
    tie: ClassVar[tuple[float, int]] = (256, 3)

    def __init__(self, value: arb, detail: float) -> None:
        if not value.is_finite():
            raise Unsure
        self.value, self.detail = value, detail if value.contains(0) else max(detail, abs(_exponent(value)))

    @classmethod
    def of(cls, number: fmpq | Narrow) -> Narrow:
        return number if isinstance(number, Narrow) else cls(arb(number), number.height_bits())

    @classmethod
    def enclosed(cls, ball: arb, term: Term) -> Self:
        return cls(ball, 0)

    @classmethod
    def apply(cls, op: str, *args: Any) -> Self:
        values = [arb(a) if type(a) is fmpq else a.value for a in args]
        detail = max((a.height_bits() if type(a) is fmpq else a.detail for a in args), default=0)
        if op == "pow" and values[0].contains(0) and values[1] > 0:  # Arb has no power of such a ball
            return cls(around_zero(values[0], values[1]), detail)
        result = computed(op, values)
        if op == "erf":  # it is within exp(-x²) of ±1
            detail = max(detail, 1.5 * float(values[0]) ** 2)
        return cls(result, detail)

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        gap = cls.apply("sub", left, right)
        if not gap.value.contains(0):
            return 1 if gap.value > 0 else -1
        bits, more = cls.tie
        if left is right or gap.value.is_zero() or -_exponent(gap.value.rad()) > bits + more * gap.detail:
            return 0
        raise Unsure

    def floor(self) -> fmpq:
        return floor_of(self, self.value)


def around_zero(base: Any, exponent: arb) -> arb:
    """Encloses a positive power of a ball that holds 0."""
    size = base.abs_upper()
    return arb(0, (size**exponent).abs_upper()) if size > 0 else arb(0)


def _exponent(ball: arb) -> float:
    mantissa, exponent = ball.mid().man_exp()
    bits = int(exponent + mantissa.bit_length())
    return bits if bits.bit_length() < 60 else math.inf if bits > 0 else -math.inf
