"""Jensen's inequality for a finite sum, from a subgradient at the mean."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms.maps import CONVEXITIES
from ...kernel.certificate import Instance, Product, conclusion
from ...kernel.logic import literal, side
from ...kernel.normal import canonical, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term, applied, node, substitute, var
from ..algebra import atoms, cofactor, factors
from ..arithmetic.signs import Signed
from ..scope import Scope
from ..sums.links import Link
from ..sums.sums import INDEX, Limits, gathered, openings, ranges_of
from .combination import Row
from .inequalities import points_of, supporting
from .qualities import stated
from .sight import Sight, calls
from .vectors import Space, as_vector, at, opened, summed_by, total

COORDINATE = var("?coordinate", integer=True)  # while INDEX runs over the terms of the mean


def _members(sight: Sight, function: Term, space: Space, term: Poly) -> Iterator[tuple[Poly, Term]]:
    """Ways to read a term of the mean as a weight times a point."""
    constant, parts = factors(term.term)
    if space is not None:
        vectors = [part**power for part, power in parts if COORDINATE in part.term.free]
        weight = Poly.product(part**power for part, power in parts if COORDINATE not in part.term.free)
        entry = Poly.product(vectors).term
        yield weight.scaled(constant), canonical(node("array", COORDINATE, space[1], entry))
        return
    sums = (atom for formula in (*sight.seeds, *sight.facts) for atom in atoms(formula) if atom.op == "sum")
    points = (c.point for atom in sums for _, body in openings(atom) for c in calls(body.term))
    for point in dict.fromkeys(p for p in points if INDEX in p.free and len(decode(p).terms) == 1):
        weight = cofactor(term, *decode(point).terms).scaled(1 / decode(point).leading)
        if (weight * decode(point)).term is term.term:
            yield weight, point


def _proved(
    sight: Sight, function: Term, mean: Term, limits: Limits, weight: Poly, member: Term, fact: Term
) -> Term | None:
    scope, whole = sight.scope, total(limits, weight) - UNIT
    is_whole = literal("eq", whole)
    if not scope.prove(is_whole, 1) or (support := supporting(scope, node("convex", function), mean)) is None:
        return None
    above = side(conclusion(Instance(support, member)))

    def each(inside: Scope, index: Term, goal: Term) -> bool:
        share, gap = Signed("ge", at(weight, index)), Signed("ge", at(above, index))
        inside.derive(Instance(support, canonical(substitute(member, {INDEX: index}))))
        return inside.prove(share.fact, 1) and inside.follows(
            goal, inside.derive(Product((share.factor, gap.factor)))
        )

    fixed = Poly({m: c for m, c in above.terms.items() if not any(INDEX in atom.free for atom, _ in m)})
    if (summed := summed_by(scope, limits, "ge", weight * above, each)) is None:
        return None
    shared = scope.derive(Product((Signed("eq", whole).factor,), fixed.term))
    (value,) = polynomial(applied(function, [mean])).terms
    gap = (total(limits, weight * above) - whole * fixed).scaled(-1 / above.terms[value]) - _gap(
        function, mean, limits, weight, member
    )
    parts = [sight.equations.zero_total(space, body) for space, body in opened(gap).items()]
    known = [part for part in parts if part is not None]
    return fact if scope.follows(fact, summed, shared, *known) else None


def _gap(function: Term, mean: Term, limits: Limits, weight: Poly, member: Term) -> Poly:
    return total(limits, weight * polynomial(applied(function, [member]))) - polynomial(
        applied(function, [mean])
    )


def rows(sight: Sight) -> Iterator[Row]:
    for function in dict.fromkeys(q.args[0] for q in stated(sight.scope) if q.op in CONVEXITIES):
        for mean in points_of(sight, function):
            if (vector := as_vector(mean)) is None:
                continue
            entry = at(sight.equations.reduced(*vector), COORDINATE)
            for limits in ranges_of(entry):
                term, outside = gathered(entry, limits)
                for weight, member in () if outside.terms else _members(sight, function, vector[0], term):
                    fact = literal("ge", _gap(function, mean, limits, weight, member))
                    yield Row.of(
                        Link(fact, partial(_proved, sight, function, mean, limits, weight, member, fact))
                    )
