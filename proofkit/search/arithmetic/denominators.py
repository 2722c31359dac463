"""Multiplies a comparison through by its denominators."""

from __future__ import annotations

from typing import NamedTuple

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, OPPOSITE, literal, side
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import Term
from ..algebra import coefficients
from ..scope import Scope
from .signs import Signed, nonzero, square

MAX_TERMS = 3000


class Cleared(NamedTuple):
    """`poly` is the original times the multiplier, by linear arithmetic from `identity`."""

    poly: Poly
    multiplier: list[Signed]
    identity: Term


def clear(scope: Scope, op: str, poly: Poly, effort: int) -> Cleared | None:
    """Remove the outermost denominator that is known not to vanish."""
    for atom in sorted((a for a in poly.atoms if a.op == "inv"), key=lambda a: -a.size):
        bottom, parts = decode(atom.args[0]), coefficients(poly, atom)
        found = nonzero(scope, bottom, effort)
        degree = len(parts) - 1
        if found is None or len(poly.terms) * len(bottom.terms) ** degree > 10 * MAX_TERMS:
            continue
        multiplier, direction = [found] * degree, found.direction**degree
        if found.op == "ne" and op in ("gt", "ge"):
            degree += degree % 2
            if (positive := square(scope, bottom)) is None:
                continue
            multiplier = [positive] * (degree // 2)
        unit = bottom * Poly.atom(atom)
        equation = literal("eq", unit - UNIT)
        if not scope.follows(equation, found.fact, scope.axiom("inverse", bottom.term)):
            continue
        cleared = [part * bottom ** (degree - n) for n, part in enumerate(parts)]
        surplus = Poly.total(part * unit**k for n, part in enumerate(cleared) for k in range(n))
        identity = scope.derive(Product((equation,), surplus.term))
        return Cleared(Poly.total(cleared) if direction > 0 else -Poly.total(cleared), multiplier, identity)
    return None


def by_clearing(scope: Scope, goal: Term, effort: int) -> bool:
    cleared = clear(scope, goal.op, side(goal), effort)
    if cleared is None or len(cleared.poly.terms) > MAX_TERMS:
        return False
    simpler = literal(goal.op, cleared.poly)
    further = simpler.op in LITERALS and any(
        a.op == "inv" and _is_nonzero(scope, a) for a in cleared.poly.atoms
    )
    if not (by_clearing(scope, simpler, effort) if further else scope.prove(simpler, effort)):
        return False
    denial = Signed(OPPOSITE[goal.op], -side(goal))
    product = Product(tuple(s.factor for s in [denial, *cleared.multiplier]))
    return scope.by_contradiction(goal, [product], simpler, cleared.identity)


def _is_nonzero(scope: Scope, reciprocal: Term) -> bool:
    return nonzero(scope, decode(reciprocal.args[0])) is not None


def cleared_fact(scope: Scope, fact: Term) -> Term:
    """The fact with as many denominators cleared as is cheap."""
    while len(side(fact).terms) <= 40 and (cleared := clear(scope, fact.op, side(fact), 0)):
        product = scope.derive(Product((fact, *(s.factor for s in cleared.multiplier))))
        simpler = literal(fact.op, cleared.poly)
        if not scope.follows(simpler, product, cleared.identity) or simpler.op in ("true", "false"):
            break
        fact = simpler
    return fact
