"""Inequalities in one variable. Boxes cover the line but for points where the goal is tight or singular."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from flint import arb, fmpq

from ...kernel.calculus import slope
from ...kernel.enclosure import Evaluation, Limits, Unconfirmed
from ...kernel.logic import literal, negate, side
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.term import PI, Term
from .. import denominators, logarithms, signs
from ..algebra import root_degree
from ..cases import split
from ..equations import Rewriting, branch_test
from ..scope import Scope
from . import algebraic, bounds, identities
from .boxes import affordable, enclose, nested
from .derivatives import by_ratio, from_anchor, rate
from .expressions import PIECES, call, fraction, is_algebraic, parts
from .regions import beyond, end, rounded
from .samples import Sample, exactly, value_of

_TINY = fmpq(1, 2**30)
_STEPS = [fmpq(k, 4 * 2**n) for n in range(8) for k in (4, 3)] + [fmpq(1, 4**n) for n in range(4, 20)]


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


class Approach:
    """The way to one end of an interval, from a number inside it or from its other end."""

    def __init__(
        self, scope: Scope, goal: Term, x: Term, point: Poly | None, direction: int, effort: int
    ) -> None:
        self.effort = effort
        self.scope, self.goal, self.x, self.point, self.direction = scope, goal, x, point, direction
        far = end(scope, x, -direction)
        self.far = far.value if far else None
        start = exactly(value_of(self.far)) if self.far else fmpq(0)
        if point is None:
            origin = rounded(arb(start), direction, 6)
            self.stops = [origin - direction * (1 / step - 1) * max(abs(origin), fmpq(1)) for step in _STEPS]
        else:
            centre = exactly(value_of(point))
            width = abs(start - centre) if far else fmpq(4)
            self.stops = [centre + direction * width * step for step in _STEPS]
        self.points = [Sample({x: arb(stop)}) for stop in self.stops]

    def within(self, claims: Sequence[Term], prove: Callable[[Scope], bool]) -> bool:
        """Prove the goal one way as far out as the claims seem to hold, and afresh beyond that."""
        self.scope.session.spend(2 + sum(claim.size for claim in claims) // 4)
        last = next(
            (n for n in reversed(range(len(self.stops))) if any(map(self.points[n].fails, claims))), -1
        )
        # Where digits are lost nothing fails, so a strict claim must also be seen to hold.
        strict = [claim for claim in claims if claim.op == "gt"]
        if last > len(self.stops) - 5 or sum(all(map(p.meets, strict)) for p in self.points[last + 1 :]) < 3:
            return False
        if last < 0 and self.far is not None and self.far.is_constant:
            return prove(self.scope)
        stop, before = self.stops[last + 2], self.stops[last + 1]
        scale = fmpq(2) ** (2 + (1 / abs(stop - before)).floor().bit_length())
        test = beyond(self.x, Poly.constant(fmpq((stop * scale).floor()) / scale), -self.direction)
        near, rest = self.scope.assuming(test), self.scope.assuming(negate(test))
        return (
            prove(near)
            and rest.prove(self.goal, self.effort)
            and self.scope.follows(self.goal, near.discharge(self.goal), rest.discharge(self.goal))
        )

    def by_pieces(self, effort: int) -> bool:
        atom = next((a for a in parts(self.goal) if a.op in PIECES), None)
        if atom is None:
            return False
        test = side(branch_test(atom))
        return any(
            self.within([literal("ge", p)], lambda near: algebraic.on_piece(near, self.goal, effort))
            for p in (test, -test)
        )

    def by_clearing(self, effort: int) -> bool:
        bottoms = [decode(a.args[0]) for a in side(self.goal).atoms if a.op == "inv"]
        claims = [literal("gt", b if self.points[-6][b.term] > 0 else -b) for b in bottoms]
        return self.within(claims, lambda near: denominators.by_clearing(near, self.goal, effort))

    def by_derivative(self, effort: int) -> bool:
        """From the end itself, where the goal is 0."""
        goal, x, point, direction = self.goal, self.x, self.point, self.direction
        if point is None or not Sample({x: value_of(point)})[side(goal).term].is_finite():
            return False
        derivative = rate(side(goal), x)
        return derivative is not None and self.within(
            [literal("gt", derivative.scaled(fmpq(direction)))],
            lambda near: from_anchor(near, goal, x, point, direction, effort),
        )

    def by_ratio(self, effort: int) -> bool:
        """From inside: the goal outgrows one of its own terms, which the derivative of the ratio lacks."""
        poly, x, towards = side(self.goal), self.x, -self.direction
        groups: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, c in poly.terms.items():
            groups.setdefault(tuple(f for f in monomial if f[0].free and f[0] is not x), {})[monomial] = c
        waves = [key for key in groups if any(a.op in ("sin", "cos") for a, _ in key) and self.point is None]
        # A logarithm goes once its coefficient is divided out.
        divisors = [
            Poly(
                {
                    tuple(f for f in m if f[0].op not in ("log", "atan", "asin", "erf")): c
                    for m, c in rows.items()
                }
            )
            for key, rows in sorted(
                groups.items(), key=lambda group: not any(a.op == "log" for a, _ in group[0])
            )
        ]

        def prove(near: Scope, divisor: Poly) -> bool:
            anchor = end(near, x, towards)
            return anchor is not None and by_ratio(near, self.goal, divisor, x, anchor.value, towards, effort)

        for divisor in divisors if not waves and rate(poly, x) is not None else ():
            divisor = divisor if self.points[-6][divisor.term] > 0 else -divisor
            wronskian = (slope(poly, x) * divisor - poly * slope(divisor, x)).scaled(fmpq(towards))
            claims = [literal("gt", divisor), literal("gt", wronskian)]
            if self.within(claims, partial(prove, divisor=divisor)):
                return True
        return False

    def by_bounds(self, effort: int) -> bool:
        """Put a polynomial, or a constant, for one function."""
        for atom, bound in bounds.near(self.goal, self.points[10], self.points[-1]):
            claims = bounds.remainders(self.goal, atom, bound, lambda poly: self.points[-6][poly.term] > 0)
            if claims and claims[1].op == "ge" and fraction(claims[1].args[0])[0].terms:
                claims[1] = literal("gt", side(claims[1]))  # a tie may be only a loss of digits
            if claims and self.within(
                [*bound.conditions, *claims, bound.fact],
                partial(bounds.by_bound, goal=self.goal, atom=atom, bound=bound, effort=effort),
            ):
                return True
        return False


def _at_end(scope: Scope, goal: Term, x: Term, point: Poly | None, direction: int, effort: int) -> bool:
    simpler = identities.simplified(scope, side(goal), identities.MERGED)
    if literal(goal.op, simpler.poly) is not goal:
        return simpler.proves(goal, effort)
    approach = Approach(scope, goal, x, point, direction, effort)
    if any(a.op in PIECES for a in parts(goal)):
        return algebraic.on_both_pieces(scope, goal, effort) or approach.by_pieces(effort)
    if any(a.op == "inv" for a in side(goal).atoms):
        return approach.by_clearing(effort)
    # A root has no derivative where it vanishes.
    vanishing = (abs(approach.points[-1][a]) < fmpq(1, 100) for a in side(goal).atoms if root_degree(a))
    roots_first = is_algebraic(goal) or any(vanishing)
    return (
        signs.by_factors(scope, goal, effort)
        or (roots_first and algebraic.by_powering(scope, goal, effort - 1))
        or (
            any(a.op in ("pow", "gamma") and a.args[-1].free for a in side(goal).atoms)
            and logarithms.by_logarithms(scope, goal, effort)
        )
        or approach.by_derivative(effort - 1)
        or (
            any(a.op in ("exp", "pow") and a.size > 3 for a in side(goal).atoms)
            and logarithms.by_logarithms(scope, goal, effort - 1)
        )
        or (
            effort > 2
            and (
                (not roots_first and algebraic.by_powering(scope, goal, effort - 2))
                or approach.by_ratio(effort - 2)
                or approach.by_bounds(effort - 2)
                or identities.by_other_forms(scope, goal, effort - 1)
            )
        )
    )


def _around(scope: Scope, goal: Term, x: Term, point: Poly, effort: int) -> bool:
    return split(scope, goal, [beyond(x, point, 1), beyond(x, point, -1)], effort)


def on_line(scope: Scope, goal: Term, effort: int) -> bool:
    (x,) = goal.free
    low, high = (limit.value if (limit := end(scope, x, d)) else None for d in (1, -1))
    if low is not None and high is not None and not value_of(high - low) > 0:
        rewriting = Rewriting(scope, side(goal))
        return rewriting.put(x, low, *scope.literals_with(((x, 1),))) and rewriting.proves(goal, effort)

    if any(a.op in PIECES for a in parts(goal)) and algebraic.on_piece(scope, goal, effort, 0):
        return True

    def is_inside(point: Poly) -> bool:
        return (low is None or value_of(point - low) > 0) and (high is None or value_of(high - point) > 0)

    for point in (Poly({}), UNIT, -UNIT):
        if is_inside(point) and (_is_tight(goal, x, point, 1) or _is_tight(goal, x, point, -1)):
            return _around(scope, goal, x, point, effort)
    ends = [(point, d) for point, d in ((low, 1), (high, -1)) if _is_tight(goal, x, point, d)]
    if not ends:
        if any(a.op in PIECES for a in parts(goal)) and algebraic.on_both_pieces(scope, goal, effort):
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
    return effort > 0 and _at_end(scope, goal, x, *ends[0], effort)
