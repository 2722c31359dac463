"""Inequalities in one variable. Boxes cover the line but for points where the goal is tight or singular."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpq

from ...kernel.enclosure import Evaluation, Limits, Unconfirmed
from ...kernel.logic import side
from ...kernel.poly import UNIT, Poly
from ...terms.term import PI, Term
from ..arithmetic import signs
from ..arithmetic.equations import Rewriting
from ..scope import Scope
from . import algebraic
from .boxes import affordable, enclose, nested
from .ends import at_end
from .expressions import call, has_pieces
from .regions import beyond, borrow, end, region, rounded
from .samples import Sample, exactly, value_of

_TINY = fmpq(1, 2**30)

DEPTH = 12  # of moves in one variable


def _is_tight(goal: Term, x: Term, point: Poly | None, direction: int) -> bool:
    """Whether boxes fail however near they come to the point from this side; `None` is infinity."""
    limits: Limits
    if point is None:
        limits = (None, -1 / _TINY) if direction > 0 else (1 / _TINY, None)
    elif abs(Sample({x: value_of(point)})[side(goal).term]) > 0:
        return False
    else:
        start = point.offset if point.is_constant else rounded(value_of(point), direction, 48)
        limits = (start, start + _TINY) if direction > 0 else (start - _TINY, start)
    least = Evaluation({x: limits}).range(nested(side(goal).term) if point is None else side(goal).term)[0]
    return not (least > 0 or (least == 0 and goal.op == "ge"))


def _recognised(value: fmpq) -> Iterator[Poly]:
    """Simple constants near a number."""
    for unit in (UNIT, Poly.atom(PI), call("exp", UNIT), call("exp", -UNIT)):
        ratio = exactly(arb(value) / value_of(unit))
        simple = Fraction(int(ratio.p), int(ratio.q)).limit_denominator(1000)
        if abs(ratio - (guess := fmpq(simple.numerator, simple.denominator))) < fmpq(1, 10**8):
            yield unit.scaled(guess)


def _around(scope: Scope, goal: Term, x: Term, point: Poly, effort: int) -> bool:
    return scope.by_cases(goal, [beyond(x, point, 1), beyond(x, point, -1)], effort)


def on_line(scope: Scope, goal: Term, effort: int) -> bool:
    (x,) = goal.free
    low, high = (limit.value if (limit := end(scope, x, d)) else None for d in (1, -1))
    if low is not None and high is not None and not value_of(high - low) > 0:
        rewriting = Rewriting(scope, side(goal))
        return rewriting.put(x, low, *scope.literals_with(((x, 1),))) and rewriting.proves(goal, effort)

    if has_pieces(goal) and algebraic.on_piece(scope, goal, effort, 0):
        return True

    def is_inside(point: Poly) -> bool:
        return (low is None or value_of(point - low) > 0) and (high is None or value_of(high - point) > 0)

    for point in (Poly({}), UNIT, -UNIT):
        if is_inside(point) and (_is_tight(goal, x, point, 1) or _is_tight(goal, x, point, -1)):
            return _around(scope, goal, x, point, effort)
    ends = [(point, d) for point, d in ((low, 1), (high, -1)) if _is_tight(goal, x, point, d)]
    if not ends:
        if has_pieces(goal) and algebraic.on_both_pieces(scope, goal, effort):
            return True
        found = enclose(scope, goal, affordable(scope))
        if not isinstance(found, Unconfirmed):
            return found
        spot = found.box.get(x, (None, None))[0]
        for point in _recognised(spot) if spot is not None else ():
            if is_inside(point) and _is_tight(goal, x, point, 1):
                return _around(scope, goal, x, point, effort)
        return effort > 1 and (
            signs.by_factors(scope, goal, effort - 1) or algebraic.by_nlsat(scope, goal, effort)
        )
    return effort > 0 and at_end(scope, goal, x, *ends[0], effort)


def on_interval(scope: Scope, goal: Term, effort: int) -> bool:
    """A goal in one variable, from the constant limits on it alone."""
    if len(goal.free) != 1:
        return False
    (x,) = goal.free
    known = [limit.fact for direction in (1, -1) if (limit := end(scope, x, direction))]
    interval = region(scope.session, known)
    if interval is scope:
        return on_line(scope, goal, effort)
    if effort and len(scope.chain[-1].given.free) > 1:
        effort = DEPTH
    return interval.prove(goal, effort) and borrow(scope, interval, goal, {})
