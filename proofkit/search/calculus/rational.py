"""Identities between rational functions of atoms, with square roots and the like reduced."""

from __future__ import annotations

from functools import cache

from ...kernel.certificate import Product
from ...kernel.logic import literal
from ...kernel.poly import UNIT, Poly, decode, is_integer
from ...terms.term import ONE, ZERO, Term, conjuncts, node, num
from ..algebra import cancelled, coefficients, root_degree
from ..analysis.expressions import call, fraction
from ..scope import Scope
from .reasoning import at_least, by_axiom, holds, nonzero, same

MAX_TERMS = 1500


def _alternates(atom: Term) -> bool:
    return atom.op == "pow" and atom.args[0] is num(-1) and is_integer(atom.args[1])


def _lower_power(poly: Poly) -> tuple[Term, int, Poly] | None:
    """An atom, a power of it that occurs, and what that power is."""
    for atom in sorted(poly.atoms, key=lambda a: -a.size):
        degree = root_degree(atom) or (2 if atom.op == "cos" or _alternates(atom) else None)
        if degree and any(dict(monomial).get(atom, 0) >= degree for monomial in poly.terms):
            inner = decode(atom.args[0])
            other = UNIT - call("sin", inner) ** 2 if atom.op == "cos" else inner
            return atom, degree, UNIT if _alternates(atom) else other
    return None


def _divided(poly: Poly, atom: Term, degree: int, value: Poly) -> tuple[Poly, Poly]:
    """The quotient and the remainder by atom**degree - value."""
    rows, quotient, base = coefficients(poly, atom), Poly({}), Poly.atom(atom)
    while len(rows) > degree:
        top = rows.pop()
        rows[-degree] += top * value
        quotient += top * base ** (len(rows) - degree)
    return quotient, Poly.total(row * base**n for n, row in enumerate(rows))


@cache
def ratio(term: Term) -> tuple[Poly, Poly]:
    """As `fraction`, with powers of roots lowered and no root as a factor of the denominator."""
    top, bottom = fraction(term)
    for root in (a for a in bottom.atoms if root_degree(a) and all(a in dict(m) for m in bottom.terms)):
        missing = Poly.atom(root) ** (-min(dict(m)[root] for m in bottom.terms) % (root_degree(root) or 1))
        top, bottom = top * missing, bottom * missing
    lowered = [
        poly if not (found := _lower_power(poly)) else _divided(poly, *found)[1] for poly in (top, bottom)
    ]
    if (lowered[0].term, lowered[1].term) == (top.term, bottom.term):
        return top, bottom
    return ratio((lowered[0] * call("inv", lowered[1])).term)


def lowest(poly: Poly) -> Poly:
    """It is only a suggestion, since a denominator may vanish."""
    top, bottom = ratio(poly.term)
    return cancelled(top * call("inv", bottom))


def scaled_zero(scope: Scope, zero: Poly, factor: Poly) -> Term:
    """The fact that a multiple of what is known to be 0 is 0."""
    return scope.derive(Product((node("eq", zero.term, ZERO),), factor.term)) if zero.terms else same(zero)


def vanishes(scope: Scope, poly: Poly) -> bool:
    """Make it known that the polynomial is 0, if clearing denominators and lowering roots leaves nothing."""
    goal = same(poly)
    if scope.knows(goal) or len(poly.terms) > MAX_TERMS:
        return scope.knows(goal)
    if reciprocals := [atom for atom in poly.atoms if atom.op == "inv"]:
        atom = max(reciprocals, key=lambda a: a.size)
        bottom, rows = decode(atom.args[0]), coefficients(poly, atom)
        degree, unit = len(rows) - 1, bottom * Poly.atom(atom)
        cleared = Poly.total(row * bottom ** (degree - n) for n, row in enumerate(rows))
        if not (vanishes(scope, cleared) and nonzero(scope, bottom)):
            return False
        surplus = Poly.total(
            row * Poly.atom(atom) ** n * unit**k for n, row in enumerate(rows) for k in range(degree - n)
        )
        return by_axiom(scope, same(unit, UNIT), "inverse", bottom.term) and scope.follows(
            goal,
            scaled_zero(scope, cleared, Poly.atom(atom) ** degree),
            scaled_zero(scope, unit - UNIT, surplus),
        )
    if not (found := _lower_power(poly)):
        return False
    atom, degree, value = found
    quotient, remainder = _divided(poly, *found)
    zero = Poly.atom(atom) ** degree - value
    if not vanishes(scope, remainder):
        return False
    if atom.op == "cos":
        is_known = literal("eq", zero) in conjuncts(scope.axiom("sin.bounds", *atom.args))
    elif _alternates(atom):
        one = scope.axiom("pow.one", ONE, atom.args[1])
        is_known = holds(scope, at_least(decode(atom.args[1]))) and by_axiom(
            scope, same(zero), "pow.product", atom.args[0], *atom.args, using=(one,)
        )
    else:
        is_known = holds(scope, at_least(value)) and by_axiom(
            scope, same(zero), "root", value.term, num(degree)
        )
    return is_known and scope.follows(goal, same(remainder), scaled_zero(scope, zero, quotient))
