"""Compares maxima at the index where the one that has to be small is attained."""

from __future__ import annotations

from ...kernel.certificate import Choose, Instance, Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly, decode
from ...terms.term import TRUE, ZERO, Term, conjuncts, node, substitute, subterms, var
from ..algebra import atoms, coefficients
from ..arithmetic.saturate import notice
from ..arithmetic.signs import Signed, sign
from ..scope import Scope
from .totals import by_weights


def _weighted(scope: Scope, poly: Poly, direction: int) -> list[tuple[Term, Signed]]:
    """The maxima with which the polynomial rises, or falls."""
    found = []
    for atom in (atom for atom in poly.atoms if atom.op == "maximum" and atom.args[3] is TRUE):
        _, slope, *higher = coefficients(poly, atom)
        if not higher and (weight := sign(scope, slope)) and weight.direction == direction:
            found.append((atom, weight))
    return found


def _attained(scope: Scope, largest: Term) -> tuple[Term, Term] | None:
    """A name for an index of the largest term, and what is known of it."""
    some = normal(node("any", *largest.args[:4], TRUE))
    promise = normal(node("any", *largest.args[:4], node("eq", largest.args[4], largest)))
    if promise.op != "exists" or not (
        scope.prove(some, 0) and scope.follows(promise, scope.axiom("maximum", largest), some)
    ):
        return None
    name = var(f"?at{promise.digest.hex()}", True, (), len(scope.chain))
    return name, scope.derive(Choose(promise, name))


def _mixes_entries(largest: Term) -> bool:
    """Whether its term at one index depends on the whole range, as that of a matrix times a vector does."""
    inside = subterms(largest.args[4])
    ranges = [p.args[1:3] if p.op == "sum" else (ZERO, p.args[1]) for p in inside if p.op in ("sum", "array")]
    return largest.args[1:3] in ranges


def _either_way(scope: Scope, goal: Term, effort: int) -> bool:
    """A bound on the size of a function's value is two bounds on that value."""
    for size in (atom for atom in atoms(goal) if atom.op == "abs" and atom.height):
        rest, slope, *higher = coefficients(side(goal), size)
        if slope.is_constant and slope.offset < 0 and not higher:
            both = [literal(goal.op, rest + way * decode(size.args[0])) for way in (slope, -slope)]
            cases = scope.axiom("abs.cases", *size.args)
            return all(scope.prove(half, effort) for half in both) and scope.follows(goal, cases, *both)
    notice(scope, goal)
    return (goal.op in LITERALS and by_weights(scope, goal, effort)) or scope.prove(goal, effort)


def by_attaining(scope: Scope, goal: Term, effort: int) -> bool:
    """Each other maximum over the same range is at least its term there, if that leaves enough."""
    poly = side(goal)
    for largest, weight in _weighted(scope, poly, -1)[:1] if goal.op in ("ge", "gt") else ():
        if (found := _attained(scope, largest)) is None:
            return False
        index, known = found
        there = scope.assuming(known)

        def gap(atom: Term, index: Term = index) -> Poly:
            return Poly.atom(atom) - polynomial(substitute(atom.args[4], {atom.args[0]: index}))

        steps = [there.derive(Product((Signed("eq", gap(largest)).factor,), weight.poly.term))]
        options = [poly + weight.poly * gap(largest)]
        for other, own in () if _mixes_entries(largest) else _weighted(scope, poly, 1):
            bounds = (f for f in conjuncts(scope.axiom("maximum", other)) if f.op == "forall")
            above = Signed("ge", gap(other))
            instances = (there.derive(Instance(bound, index)) for bound in bounds)
            if other.args[1:3] == largest.args[1:3] and there.follows(above.fact, known, *instances):
                steps.append(there.derive(Product((above.factor, own.factor))))
                options.append(options[-1] - own.poly * above.poly)
        for rest in dict.fromkeys(literal(goal.op, option) for option in reversed(options)):
            if _either_way(there, rest, effort) and there.follows(goal, rest, *steps):
                return scope.follows(goal, known, there.discharge(goal))
    return False
