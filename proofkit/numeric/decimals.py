"""mpmath's floats, which take the first look at a point. They share no code with the kernel's balls."""

from __future__ import annotations

import operator
from typing import Any, Self

import mpmath
from flint import fmpq

from ..terms.evaluate import Inexact, Unsure
from ..terms.kinds import KINDS

BITS, MAX_LOST = 200, 80  # past that, a near-tie is left to the balls

_MP = mpmath.mp.clone()
_MP.prec = BITS
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


class Float(Inexact):
    """`lost` is a generous count of the bits that cancellation and steep functions have spoilt."""

    __slots__ = ("lost", "value")

    def __init__(self, value: Any, lost: int) -> None:
        if lost > MAX_LOST or not isinstance(value, _MP.mpf) or not value or not _MP.isfinite(value):
            raise Unsure
        self.value, self.lost = value, lost

    @classmethod
    def apply(cls, op: str, *args: Any) -> Self:
        if any(type(a) not in (fmpq, cls) for a in args):  # a point may hold balls already
            raise Unsure
        values = [_MP.mpf(int(a.p)) / int(a.q) if type(a) is fmpq else a.value for a in args]
        lost = max((a.lost for a in args if type(a) is not fmpq), default=0)
        if op == "pi":
            return cls(+_MP.pi, 0)
        if op in _ARITHMETIC:
            if not (result := _ARITHMETIC[op](*values)):
                raise Unsure
            return cls(
                result,
                lost + max(_MP.mag(values[0]) - _MP.mag(result), 0)
                if op in ("add", "sub") and values[0]
                else lost,
            )
        name = "power" if op == "pow" else KINDS[op].arb
        large = max(_MP.mag(values[-1]), 0)
        if name is None or lost + large > MAX_LOST:
            raise Unsure
        try:
            result = getattr(_MP, name)(*values)
        except (ValueError, OverflowError, ZeroDivisionError):
            raise Unsure from None
        # Near a zero that the argument does not share, the result is as good as a difference.
        near_zero = (
            max(min(_MP.mag(values[0]), 0) - _MP.mag(result), 0) if result and op not in ("exp", "pow") else 0
        )
        return cls(result, lost + large + near_zero)

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        return 1 if cls.apply("sub", left, right).value > 0 else -1

    def floor(self) -> fmpq:
        if _MP.mag(self.value) > MAX_LOST:
            raise Unsure
        nearest = fmpq(int(_MP.nint(self.value)))
        return nearest - int(self.compare(self, nearest) < 0)
