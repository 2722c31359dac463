"""Jensen's inequality and its kin: a function under a sum is bounded by its tangent at a point in sight."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Monomial, Poly, decode
from ...terms.term import ZERO, Term, node
from ..algebra import ENTRIES, cancelled, cofactor, deep_atoms
from ..arithmetic.logarithms import expanded
from ..scope import Scope
from .links import Link, subtract, sums_in
from .sums import INDEX, Limits, may_hold, openings, summed, total_of


def _over(top: Poly, bottom: Poly) -> Poly:
    return polynomial(node("div", top.term, bottom.term))


def _points(goal: Term, atom: Term, inner: Poly, limits: Limits) -> Iterator[Poly]:
    """Where the goal has the same function outside its sums, where that is plain, and the mean."""
    for other in deep_atoms(goal):
        if other.op == atom.op and atom.op not in ENTRIES and other.args[1:] == atom.args[1:]:
            yield decode(other.args[0])
            if atom.op == "log":
                yield _over(UNIT, decode(other.args[0]))
    if atom.op in ("log", "exp"):
        yield Poly.constant(int(atom.op == "log"))
    total = polynomial(total_of(inner, limits))
    if set(total.atoms) <= set(deep_atoms(goal)):
        yield _over(total, decode(limits[1]) - decode(limits[0]))


def _tangents(atom: Term, power: int, inner: Poly, point: Poly) -> Iterator[Poly]:
    if atom.op in ENTRIES:
        yield point**power + (point ** (power - 1) * (inner - point)).scaled(Poly.constant(power).offset)
        return
    value = polynomial(node(atom.op, point.term, *atom.args[1:]))
    if atom.op == "log":  # it is concave in its argument, and convex in the reciprocal
        yield value + _over(inner, point) - UNIT
        yield value + UNIT - _over(point, inner)
    elif atom.op == "exp":
        yield value * (UNIT + inner - point)
    else:
        yield value * (UNIT + decode(atom.args[1]) * (_over(inner, point) - UNIT))


def _curves(goal: Term) -> Iterator[tuple[Term, Limits, Poly]]:
    """A sum of the goal, and its term less that with a tangent in place of a function."""
    for total in sums_in([goal]):
        for limits, body in openings(total)[:1] if total in side(goal).atoms else ():
            for atom, power in body.ordered[0][0]:
                is_function = power == 1 and atom.op in ("log", "exp", "pow")
                if is_function and not any(INDEX in a.free for a in atom.args[1:]):
                    inner = decode(atom.args[0])
                elif atom.op in ENTRIES and power > 2:
                    inner = Poly.atom(atom)
                else:
                    continue
                weight = cofactor(body, ((atom, power),))
                for point in _points(goal, atom, inner, limits):
                    for line in _tangents(atom, power, inner, point):
                        yield total, limits, body - cancelled(weight * line)


def by_tangents(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op not in ("ge", "gt") or not scope.models:
        return False
    for total, limits, difference in _curves(goal):
        for gap in (difference, -difference):
            fact, pivot = literal("ge", polynomial(total_of(gap, limits))), ((total, 1),)
            is_bound = pivot in side(fact).terms and may_hold(scope, node("ge", gap.term, ZERO), limits)
            link = Link(fact, partial(summed, scope, gap, limits, 2, whole_sums=True))
            if is_bound and subtract(scope, goal, link, pivot, effort):
                return True
    return False


def _is_log_of_sum(atom: Term) -> bool:
    """Of a sum over a range, or of one written out that has an exponential among its terms."""
    inner = decode(atom.args[0]) if atom.op == "log" else UNIT
    return inner.term.height > 0 or (len(inner.terms) > 1 and any(a.op == "exp" for a in inner.atoms))


def by_exponentiating(scope: Scope, goal: Term, effort: int) -> bool:
    """Get a sum out of a logarithm: log S ≥ log u + r follows from S ≥ u·exp(r)."""
    if goal.op not in ("ge", "gt"):
        return False
    if not any(map(_is_log_of_sum, side(goal).atoms)):
        return False
    rewriting = expanded(scope, side(goal), 1)
    for atom in filter(_is_log_of_sum, rewriting.poly.atoms):
        slope = cofactor(rewriting.poly, ((atom, 1),))
        if not slope.is_constant:
            continue
        target = Poly.atom(atom) - rewriting.poly.scaled(1 / slope.offset)
        logs: dict[Monomial, fmpq] = {
            m: c for m, c in target.terms.items() if len(m) == 1 == m[0][1] == c.q and m[0][0].op == "log"
        }
        powers = (node("pow", m[0][0].args[0], Poly.constant(c).term) for m, c in logs.items())
        bound = Poly.product(map(polynomial, [*powers, node("exp", (target - Poly(logs)).term)]))
        low, high = (bound, decode(atom.args[0]))[:: 1 if slope.offset > 0 else -1]
        needed = [literal(goal.op, high - low), literal("gt", low)]
        if all(scope.plausible(part, True) for part in needed) and all(
            scope.prove(p, effort) for p in needed
        ):
            value = expanded(scope, polynomial(node("log", bound.term)), 1)
            rule = scope.axiom("log.rising" + ".strictly" * (goal.op == "gt"), low.term, high.term)
            return scope.follows(goal, rule, *needed, *rewriting.evidence, *value.evidence)
    return any(
        _below_tangent(scope, goal, atom, effort)
        for atom in side(goal).atoms
        if atom.op == "log" and atom.height
    )


def _below_tangent(scope: Scope, goal: Term, logarithm: Term, effort: int) -> bool:
    inner = logarithm.args[0]
    fact, positive = literal("ge", decode(inner) - UNIT - Poly.atom(logarithm)), literal("gt", decode(inner))

    def prove() -> Term | None:
        is_known = scope.prove(positive, 1) and scope.follows(
            fact, positive, scope.axiom("log.tangent", inner)
        )
        return fact if is_known else None

    return subtract(scope, goal, Link(fact, prove), ((logarithm, 1),), effort)
