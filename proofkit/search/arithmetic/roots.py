"""Removes a square root from a comparison by squaring both sides."""

from __future__ import annotations

from ...kernel.certificate import Product
from ...kernel.logic import OPPOSITE, literal, negate, side
from ...kernel.poly import Poly
from ...terms.term import FALSE, Term
from ..algebra import coefficients, root_degree
from ..scope import Scope
from .signs import Signed


def by_squaring(scope: Scope, goal: Term, effort: int) -> bool:
    """large ≥ small follows from large² ≥ small² and large ≥ 0."""
    poly = side(goal)
    for root in (a for a in poly.atoms if root_degree(a) == 2 and goal.op in ("ge", "gt")):
        rest, *higher = coefficients(poly, root)
        if len(higher) != 1 or not rest.terms:
            continue
        with_root = higher[0] * Poly.atom(root)
        for large, small in ((with_root, -rest), (rest, -with_root)):
            sign, squares = literal("ge", large), literal(goal.op, large * large - small * small)
            if not (scope.plausible(squares) and scope.prove(sign, effort) and scope.prove(squares, effort)):
                continue
            denied, op = scope.assuming(negate(goal)), OPPOSITE[goal.op]
            both = Signed(op, large + small)
            if denied.follows(both.fact, negate(goal), sign):
                product = denied.derive(Product((Signed(op, -poly).factor, both.factor)))
                if denied.follows(FALSE, product, squares):
                    denied.discharge(FALSE)
                    return True
    return False
