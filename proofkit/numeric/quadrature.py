"""Encloses integrals, by Arb's rigorous quadrature. One whose integrand it cannot bound is unsure."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Self

from flint import acb, arb, ctx, fmpq

from ..terms.evaluate import Inexact, State, Undefined, Unsure
from ..terms.term import Term, kinds_in, node, num
from .balls import Narrow, around_zero
from .floats import Trial, computed, floor_of

PRECISIONS = (80, 160)  # bits; an integral is sought to half as many
MAX_WORK = 60_000  # for one integral, with those inside it
MAX_BRANCHES = 30
SLIVER = 2.0**-24  # the share of the range in which a kink or a jump may be stepped over

# They are analytic wherever the real parts of their arguments lie strictly inside their real domains.
_ANALYTIC = {"add", "sub", "mul", "div", "pi", "pow", "exp", "log", "sin", "cos", "asin", "erf", "gamma"}
_UNBOUNDED = acb(arb(0, math.inf))  # a plain NaN has the radius 0, and would end the halving


def has_integral(formula: Term) -> bool:
    return "integral" in kinds_in(formula)


class _Visit:
    """The evaluation of an integrand on one ball.

    On a sliver it is repeated for each way in which the open comparisons could go. Elsewhere an open one
    makes it unsure, so that Arb halves the interval.
    """

    def __init__(self, analytic: bool, is_sliver: bool, limit: int) -> None:
        self.analytic, self.is_sliver, self.limit = analytic, is_sliver, limit
        self.signs: list[int] = []
        self.asked = 0

    def sign(self) -> int:
        if self.analytic or not self.is_sliver:
            raise Unsure
        self.asked += 1
        self.signs += [-1] * (self.asked - len(self.signs))
        return self.signs[self.asked - 1]

    def advance(self) -> bool:
        """Go on to the next way, if there is one."""
        while self.signs and self.signs[-1] == 1:
            self.signs.pop()
        self.asked, self.signs[-1:] = 0, [sign + 1 for sign in self.signs[-1:]]
        return bool(self.signs)


class _Height(Inexact):
    """A complex ball. Real parts decide comparisons, so each piece of a function goes on off the line."""

    __slots__ = ("value", "visit")

    def __init__(self, value: acb, visit: _Visit | None) -> None:
        if not value.is_finite():
            raise Unsure
        self.value, self.visit = value, visit

    @classmethod
    def apply(cls, op: str, *args: Any) -> Self:
        values = [_complex(a) for a in args]
        visit = next((a.visit for a in args if type(a) is _Height and a.visit), None)
        if op not in _ANALYTIC and not (
            op == "atan" and (abs(values[0].real) > 0 or abs(values[0].imag) < 1)
        ):
            raise Unsure
        if op == "pow" and not _is_natural(args[1]) and not abs(values[0].real) > 0:
            if (visit and visit.analytic) or not values[1].real > 0:
                raise Unsure
            return cls(acb(around_zero(values[0], values[1].real)), visit)
        if op == "asin" and not abs(values[0].real) < 1:  # on a sliver at an end of its domain
            return cls(acb(values[0].asin().real), visit)
        return cls(acb(computed(op, values)), visit)

    @classmethod
    def compare(cls, left: Any, right: Any) -> int:
        gap = cls.apply("sub", left, right)
        if not gap.value.real.contains(0):
            return 1 if gap.value.real > 0 else -1
        if left is right or gap.value.is_zero():
            return 0
        if gap.visit is None:
            raise Unsure
        return gap.visit.sign()

    def floor(self) -> fmpq:
        return floor_of(self, self.value.real)

    @classmethod
    def integral(cls, state: State, term: Term) -> Self:
        """One inside an integrand. Where the outer variable is no single number, a crude bound has to do."""
        outer = next(x for x in reversed(state.values.values()) if type(x) is _Height and x.visit)
        assert outer.visit
        if not outer.visit.analytic and outer.value.rel_accuracy_bits() > ctx.prec * 3 // 4:
            return cls(acb(_enclosure(state, term, outer.visit.limit)), outer.visit)
        variable, low, high, body = term.args
        start, end = _complex(state(low)), _complex(state(high))
        height = state.bound(variable, cls(start.union(end), outer.visit))(body)
        return cls((end - start) * _complex(height), outer.visit)


class _Integrand(Trial):
    __slots__ = ()

    def function(self, term: Term, args: list[Any]) -> Any:
        if term.op == "pow" and type(args[0]) is _Height and _is_natural(args[1]):
            return _Height.apply("pow", *args)  # the general way would ask for the sign of the base
        return super().function(term, args)


def _is_natural(number: Any) -> bool:
    return type(number) is fmpq and number.q == 1 and number >= 0


def _complex(number: Any) -> acb:
    return acb(number if type(number) is fmpq else number.value)


def _height(state: State, term: Term, x: acb, visit: _Visit) -> acb | None:
    """Encloses the integrand on a ball."""
    variable, body, found = term.args[0], term.args[3], None
    # Whether a comparison may stay open is for the innermost integral to say.
    outer = {v: _Height(y.value, visit) if type(y) is _Height else y for v, y in state.values.items()}
    outer.pop(variable, None)
    for _ in range(MAX_BRANCHES):
        state.meter.work += 1 + body.size // 2
        inner = _Integrand({}, _Height, state.meter)
        inner.values = {**outer, variable: _Height(x, visit)}
        try:
            value = _complex(inner(body))
            found = value if found is None else found.union(value)
        except Unsure:
            return None
        except Undefined:  # at an end of the range, the ball reaches beyond it
            pass
        if not visit.advance():
            return found
    return None


def _enclosure(state: State, term: Term, limit: int) -> arb:
    start, end = (_complex(state(end)) for end in term.args[1:3])
    sliver, tolerance = abs(end - start) * SLIVER, arb(2) ** -(ctx.prec // 2)
    errors: list[BaseException] = []

    def height(x: acb, analytic: bool) -> acb:
        found = _height(state, term, x, _Visit(analytic, x.rad() < sliver, limit))
        is_pole = found is None and not analytic and x.rad() < sliver * tolerance
        if is_pole or state.meter.work > limit:
            raise Unsure
        return _UNBOUNDED if found is None else found

    def guarded(x: acb, analytic: bool) -> acb:
        """An exception cannot pass through Arb. It waits, while zeros bring the integration to its end."""
        try:
            return acb(0) if errors else height(x, analytic)
        except BaseException as error:
            errors.append(error)
            return acb(0)

    value = acb.integral(guarded, start, end, rel_tol=tolerance, abs_tol=tolerance**2, eval_limit=4000)
    if errors:
        raise errors[0]
    return value.real


class Quadrature(Narrow):
    """For formulas with integrals, which are too slow for a tie to be followed as far."""

    __slots__ = ()

    tie: ClassVar[tuple[float, int]] = (30, 1)

    @classmethod
    def integral(cls, state: State, term: Term) -> Self:
        value = _enclosure(state, term, state.meter.work + MAX_WORK)
        return cls(value, cls._detail(state, term) if value.is_finite() else math.inf)

    @classmethod
    def _detail(cls, state: State, term: Term) -> float:
        """That of the integrand at one point, and so of the limits."""
        if term.op != "integral":
            return cls.of(state(term)).detail
        variable, low, high, body = term.args
        inside = cls.of(state(node("add", low, node("mul", num(fmpq(3, 7)), node("sub", high, low)))))
        try:
            return max(inside.detail, cls._detail(state.bound(variable, inside), body))
        except (Undefined, Unsure):
            return math.inf


class Certain(Quadrature):
    """Takes no tie for an equality, so that its answers are proofs."""

    __slots__ = ()

    tie = (math.inf, 0)
