"""Removes a square root from a comparison by squaring both sides."""

from __future__ import annotations

from ...kernel.certificate import Product
from ...kernel.logic import OPPOSITE, literal, negate, side
from ...kernel.normal import normal
from ...kernel.poly import Poly, decode
from ...terms.term import FALSE, ZERO, Term, node, num
from ..algebra import coefficients, root_degree
from ..scope import Scope
from .equations import simplify
from .signs import Signed


def squared_fact(scope: Scope, fact: Term) -> Term:
    """From large ≥ small ≥ 0, where a side is a root, the same of their squares. Else the fact."""
    poly = side(fact)
    roots = [a for a in poly.atoms if root_degree(a) == 2]
    small = -Poly({m: c for m, c in poly.terms.items() if c < 0})
    if fact.op not in ("ge", "gt") or len(poly.terms) != 2 or len(small.terms) != 1 or not roots:
        return fact
    for root in roots:
        radicand, rule = literal("ge", decode(root.args[0])), scope.axiom("root", root.args[0], num(2))
        meaning = normal(
            node("and", node("ge", root, ZERO), node("eq", node("mul", root, root), root.args[0]))
        )
        if not (scope.prove(radicand, 1) and scope.follows(meaning, rule, radicand)):
            return fact
        scope.offer(meaning)
    both = Signed(fact.op, poly + small + small)
    if not (scope.prove(sign := literal("ge", small), 0) and scope.follows(both.fact, fact, sign)):
        return fact
    product = scope.derive(Product((fact, both.factor)))
    if product.op != fact.op:
        return fact
    plain = simplify(scope, side(product))
    result = literal(fact.op, plain.poly)  # true or false, if the squares differ by a constant
    is_known = scope.follows(result, product, *plain.evidence)
    return result if is_known and result.op in ("ge", "gt") else fact


def by_squaring(scope: Scope, goal: Term, effort: int) -> bool:
    poly = side(goal)
    for root in (a for a in poly.atoms if root_degree(a) == 2 and goal.op in ("ge", "gt")):
        rest, *higher = coefficients(poly, root)
        if len(higher) != 1 or not rest.terms:
            continue
        with_root = higher[0] * Poly.atom(root)
        if any(by_sides(scope, goal, *sides, effort) for sides in ((with_root, -rest), (rest, -with_root))):
            return True
    return False


def by_sides(scope: Scope, goal: Term, large: Poly, small: Poly, effort: int) -> bool:
    """large ≥ small follows from large² ≥ small² and large ≥ 0."""
    sign, squares = literal("ge", large), literal(goal.op, large * large - small * small)
    if not (scope.plausible(squares) and scope.prove(sign, effort) and scope.prove(squares, effort)):
        return False
    denied, op = scope.assuming(negate(goal)), OPPOSITE[goal.op]
    both = Signed(op, large + small)
    if not denied.follows(both.fact, negate(goal), sign):
        return False
    if not denied.follows(
        FALSE, denied.derive(Product((Signed(op, small - large).factor, both.factor))), squares
    ):
        return False
    denied.discharge(FALSE)
    return True
