"""Goals about integrals and series that have no closed form: bring them to one range, and compare terms."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from ...kernel.areas import area
from ...kernel.logic import literal, side
from ...kernel.poly import Poly, decode
from ...terms.kinds.row import NUMBER
from ...terms.term import INFINITY, Term, num
from ..algebra import coefficients
from ..analysis.expressions import branches, linear_in
from ..analysis.regions import rounded
from ..analysis.samples import value_of
from ..arithmetic.equations import Rewriting
from ..arithmetic.signs import Signed, as_inequalities, multiply
from ..scope import Scope
from .alignment import aligned, gathered, totals_in
from .convergence import potential_bound
from .identities import equal
from .intervals import split
from .minorants import (
    by_minorant,
    by_reflection,
    is_so,
)
from .reasoning import at_least, by_axiom, evaluate, exists, holds, same, sign, signed
from .staircases import against_integral, by_area_of_tail

TAIL = 16  # from where an integrand is bounded, and no longer enclosed


def _vanishes(scope: Scope, goal: Term, poly: Poly, effort: int) -> bool:
    facts = []
    while totals := totals_in(poly):
        if not (found := gathered(scope, poly, totals[0])):
            return False
        inside, rest = found
        if not (equal(inside.here, inside.body) or inside.here.prove(same(inside.body), effort)):
            return False
        if inside.combine(inside.body, []) is None:
            return False
        facts += [same(Poly.atom(inside.total), poly - rest), same(Poly.atom(inside.total))]
        poly = rest
    return (equal(scope, poly) or scope.prove(same(poly), effort)) and scope.follows(goal, same(poly), *facts)


def by_quadrature(scope: Scope, goal: Term, effort: int) -> bool:
    """An integral with no variables in it is enclosed, apart from its tails."""
    for integral in (t for t in totals_in(side(goal)) if t.op == "integral" and not t.free):
        rest, *weight = coefficients(side(goal), integral)
        low, high = integral.args[1:3]
        if low.type != NUMBER or high.type != NUMBER:
            if _by_cutting_tail(scope, goal, integral, effort):
                return True
            continue
        if (
            len(weight) != 1
            or not (ball := area(integral)).is_finite()
            or not (direction := sign(scope, weight[0]))
        ):
            continue
        least, most = (num(rounded(ball - fmpq(d, 2**50), d, 48)) for d in (1, -1))
        bound = decode(least if direction > 0 else most)
        gap = signed(Poly.atom(integral) - bound, direction)
        if holds(scope, at_least(decode(high), decode(low))) and by_axiom(
            scope, at_least(gap), "enclosed_integral", integral, least, most
        ):
            product = multiply(scope, [Signed("gt", signed(weight[0], direction)), Signed("ge", gap)])
            easier = literal(goal.op, rest + weight[0] * bound)
            return scope.prove(easier, effort) and scope.follows(goal, easier, product.fact)
    return False


def _by_cutting_tail(scope: Scope, goal: Term, integral: Term, effort: int) -> bool:
    end = integral.args[1] if integral.args[2] is INFINITY else integral.args[2]
    if end.type == NUMBER and not abs(value_of(decode(end))) < TAIL:
        return False
    cut = Poly.constant(0 if end.type != NUMBER else TAIL if integral.args[2] is INFINITY else -TAIL)
    rewriting, halves = Rewriting(scope, side(goal)), split(scope, integral, cut)
    return (
        bool(halves)
        and rewriting.put(integral, Poly.total(map(Poly.atom, halves)))
        and rewriting.proves(goal, effort)
    )


def _by_potential(scope: Scope, goal: Term, effort: int) -> bool:
    for series in (total for total in totals_in(side(goal)) if total.op == "series"):
        rest, *weight = coefficients(side(goal), series)
        if (
            len(weight) == 1
            and (bound := potential_bound(scope, series))
            and holds(scope, at_least(-weight[0]))
        ):
            gap = multiply(scope, [Signed("ge", -weight[0]), Signed("ge", bound - Poly.atom(series))])
            if is_so(scope, easier := literal(goal.op, rest + weight[0] * bound), effort):
                return scope.follows(goal, easier, gap.fact)
    return False


def by_both_signs(
    scope: Scope, goal: Term, effort: int, is_wanted: Callable[[Poly], object] = totals_in
) -> bool:
    """An upper bound on the size of a term with totals is two bounds on the term."""
    for size in (a for a in side(goal).atoms if a.op == "abs" and is_wanted(decode(a.args[0]))):
        line = linear_in(side(goal), size)
        if goal.op in ("ge", "gt") and line and line[1].is_constant and line[1].offset < 0:
            both = [literal(goal.op, line[0] + line[1] * branch) for branch in branches(size)]
            if all(scope.prove(half, effort) for half in both):
                return scope.follows(goal, *both, scope.axiom("abs.cases", *size.args))
    return False


def by_comparing(scope: Scope, goal: Term, effort: int) -> bool:
    totals = totals_in(side(goal))
    if not totals or not all(scope.knows(exists(t)) or evaluate(scope, t) for t in totals):
        return False
    if goal.op == "ne":
        return False
    if goal.op != "eq" and _by_potential(scope, goal, effort):
        return True
    if literal(goal.op, (rewriting := aligned(scope, side(goal))).poly) is not goal and rewriting.proves(
        goal, effort
    ):
        return True
    if goal.op == "eq":
        return _vanishes(scope, goal, side(goal), effort) or (
            effort > 1 and as_inequalities(scope, goal, effort)
        )
    if by_quadrature(scope, goal, effort) or against_integral(scope, goal, effort):
        return True
    for first in {total.args[1:-1]: total for total in totals}.values():
        found = gathered(scope, side(goal), first)
        if found and any(
            way(scope, goal, *found, effort) for way in (by_minorant, by_area_of_tail, by_reflection)
        ):
            return True
    return False
