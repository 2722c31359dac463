"""One variable, near an end of its interval at which the goal is tight, singular or infinitely far."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flint import arb, fmpq

from ...kernel.calculus import slope
from ...kernel.logic import literal, negate, side
from ...kernel.poly import Monomial, Poly, decode
from ...terms.term import Term
from ..algebra import root_degree
from ..arithmetic import denominators, logarithms, signs
from ..scope import Scope
from . import algebraic, bounds, identities
from .derivatives import by_ratio, from_anchor, rate
from .expressions import fraction, has_pieces, is_algebraic
from .regions import beyond, end, rounded
from .samples import Sample, exactly, value_of

# Shares of the way that is left.
_STEPS = [fmpq(k, 4 * 2**n) for n in range(8) for k in (4, 3)] + [fmpq(1, 4**n) for n in range(4, 20)]


def _divisors(poly: Poly, x: Term) -> Iterator[Poly]:
    """The terms with each product of functions. A logarithm is left out: its derivative is rational."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for monomial, c in poly.terms.items():
        kept = tuple(f for f in monomial if not (f[0].free and f[0].op in ("log", "atan", "asin", "erf")))
        groups.setdefault(tuple(f for f in monomial if f[0].free and f[0] is not x), {})[kept] = c
    for key in sorted(groups, key=lambda key: all(atom.op != "log" for atom, _ in key)):
        yield Poly(groups[key])


class Approach:
    """The way to one end of an interval, from a number inside it or from its other end."""

    def __init__(
        self, scope: Scope, goal: Term, x: Term, point: Poly | None, direction: int, effort: int
    ) -> None:
        self.scope, self.goal, self.effort = scope, goal, effort
        self.x, self.point, self.direction = x, point, direction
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
        self.close = self.points[-6]  # where signs have settled, and digits are not yet lost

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
        return algebraic.on_both_pieces(self.scope, self.goal, effort) or any(
            self.within([test], lambda near: algebraic.on_piece(near, self.goal, effort))
            for test, _ in algebraic.pieces(self.goal)[1]
        )

    def by_clearing(self, effort: int) -> bool:
        bottoms = [decode(a.args[0]) for a in side(self.goal).atoms if a.op == "inv"]
        claims = [literal("gt", b if self.close[b.term] > 0 else -b) for b in bottoms]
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
        oscillates = self.point is None and any(a.op in ("sin", "cos") and a.free for a in poly.atoms)
        if oscillates or rate(poly, x) is None:
            return False

        def prove(near: Scope, divisor: Poly) -> bool:
            anchor = end(near, x, towards)
            return anchor is not None and by_ratio(near, self.goal, divisor, x, anchor.value, towards, effort)

        for divisor in _divisors(poly, x):
            divisor = divisor if self.close[divisor.term] > 0 else -divisor
            wronskian = (slope(poly, x) * divisor - poly * slope(divisor, x)).scaled(fmpq(towards))
            claims = [literal("gt", divisor), literal("gt", wronskian)]
            if self.within(claims, partial(prove, divisor=divisor)):
                return True
        return False

    def by_bounds(self, effort: int) -> bool:
        """Put a polynomial, or a constant, for one function."""
        for atom, bound in bounds.near(self.goal, self.points[10], self.points[-1]):
            claims = bounds.remainders(self.goal, atom, bound, lambda poly: self.close[poly.term] > 0)
            if claims and claims[1].op == "ge" and fraction(claims[1].args[0])[0].terms:
                claims[1] = literal("gt", side(claims[1]))  # a tie may be only a loss of digits
            if claims and self.within(
                [*bound.conditions, *claims, bound.fact],
                partial(bounds.by_bound, goal=self.goal, atom=atom, bound=bound, effort=effort),
            ):
                return True
        return False


def at_end(scope: Scope, goal: Term, x: Term, point: Poly | None, direction: int, effort: int) -> bool:
    simpler = identities.simplified(scope, side(goal), identities.MERGED)
    if literal(goal.op, simpler.poly) is not goal:
        return simpler.proves(goal, effort)
    approach, atoms = Approach(scope, goal, x, point, direction, effort), side(goal).atoms
    if has_pieces(goal):
        return approach.by_pieces(effort)
    if any(a.op == "inv" for a in atoms):
        return approach.by_clearing(effort)
    # A root has no derivative where it vanishes.
    vanishes = any(abs(approach.points[-1][a]) < fmpq(1, 100) for a in atoms if root_degree(a))
    roots_first = vanishes or is_algebraic(goal)
    has_tower = any(a.op in ("pow", "gamma") and a.args[-1].free for a in atoms)
    has_power = any(a.op in ("exp", "pow") and a.size > 3 for a in atoms)
    # Each with whether it applies, and the effort that it takes.
    moves: list[tuple[bool, Callable[[int], bool], int]] = [
        (True, partial(signs.by_factors, scope, goal), 0),
        (roots_first, partial(algebraic.by_powering, scope, goal), 1),
        (has_tower, partial(logarithms.by_logarithms, scope, goal), 0),
        (True, approach.by_derivative, 1),
        (has_power, partial(logarithms.by_logarithms, scope, goal), 1),
        (effort > 2 and not roots_first, partial(algebraic.by_powering, scope, goal), 2),
        (effort > 2, approach.by_ratio, 2),
        (effort > 2, approach.by_bounds, 2),
        (effort > 2, partial(identities.by_other_forms, scope, goal), 1),
    ]
    return any(move(effort - cost) for applies, move, cost in moves if applies)
